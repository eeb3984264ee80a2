import type { Plugin } from 'vite';
import { pagePolicy } from '../signaling-server/headers.ts';
import { plainAddress } from '../signaling-server/settings.ts';

/**
 * Points the built app at a signalling server elsewhere. The address is written into the page, where
 * no link can change it, and so is the policy, which a static host does not send.
 */
export function staticHost(server: string | undefined): Plugin | undefined {
  if (!server) return undefined;
  const url = plainAddress(server, 'KEYMOOT_SERVER');
  const policy = pagePolicy([`${url.protocol.replace('http', 'ws')}//${url.host}`]).join('; ');
  const tags = [
    { 'http-equiv': 'Content-Security-Policy', content: policy },
    { name: 'keymoot-server', content: url.href.replace(/\/?$/, '/') },
  ];
  return {
    name: 'keymoot-static-host',
    apply: 'build',
    // First, because a policy governs only what follows it.
    transformIndexHtml: () =>
      tags.map((attrs) => ({ tag: 'meta', attrs, injectTo: 'head-prepend' })),
  };
}
