import { createRoot } from 'react-dom/client';
import { adoptToken } from './api.ts';
import { App } from './app.tsx';
import './styles/base.css';
import './styles/components.css';
import './styles/pages.css';

adoptToken();
// A new address pasted into an open tab changes only the fragment.
addEventListener('hashchange', () => adoptToken() && location.reload());
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
