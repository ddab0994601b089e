import * as z from 'zod';

/** A service that the user has chosen. It may be shown in messages, so it holds no credential. */
export const serviceUrl = z.string().refine((text) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return !!url && /^https?:$/.test(url.protocol) && !(url.username || url.password || url.search || url.hash);
}, 'must be an http or https URL without a user, password or query');

export const proxySettings = z.strictObject({
  port: z.int().min(0).max(65_535).default(4444),
  upstream: serviceUrl.optional(),
  anthropic: serviceUrl.optional(),
  openai: serviceUrl.optional(),
  gemini: serviceUrl.optional(),
  compress: z.boolean().default(false),
  deadline_ms: z.int().min(1).default(1000),
  websockets: z.boolean().default(true),
});

const perMillion = z.number().min(0);

export const modelPrices = z.record(
  z.string(),
  z.strictObject({
    input: perMillion,
    output: perMillion,
    cache_read: perMillion.optional(),
    cache_write_5m: perMillion.optional(),
    cache_write_1h: perMillion.optional(),
  }),
);

export const zoektServers = z.record(
  z.string().regex(/^[\p{L}\p{N}][\p{L}\p{N}._-]{0,63}$/u),
  z.strictObject({
    url: serviceUrl,
    authorization_env: z.string().min(1).optional(),
    timeout_ms: z.int().min(1).max(600_000).default(10_000),
    candidates: z.int().min(1).max(1000).default(60),
  }),
);

export type ProxySettings = z.output<typeof proxySettings>;
export type ModelPrices = z.output<typeof modelPrices>;
export type ZoektSettings = z.output<typeof zoektServers>[string];
