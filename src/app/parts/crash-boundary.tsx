import { Component, type ReactNode } from 'react';
import { Page } from './page.tsx';

/** Shows a sentence where a fault, or a script that failed to load, would leave a blank page. */
export class CrashBoundary extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    return (
      <Page
        title="This page could not be shown"
        lead="Check your connection and reload. Any share that this browser holds is listed on the home page."
      />
    );
  }
}
