export { default as Anthropic } from '@anthropic-ai/sdk';
export { GoogleGenAI } from '@google/genai';
export { default as OpenAI } from 'openai';
