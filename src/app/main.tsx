import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import './styles/base.css';
import './styles/parts.css';
import './styles/screens.css';

// A file dropped beside its target would otherwise replace the page, and end a ceremony.
for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault());

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
