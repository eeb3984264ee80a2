import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app.tsx';
import { keepFocusWithin } from './focus.ts';
import './styles/base.css';
import './styles/parts.css';
import './styles/screens.css';

// A file dropped beside its target would otherwise replace the page, and end a ceremony.
for (const type of ['dragover', 'drop']) addEventListener(type, (event) => event.preventDefault());

const root = document.getElementById('root') as HTMLElement;
keepFocusWithin(root);
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
