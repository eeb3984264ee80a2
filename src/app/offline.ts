/** Whether this is the self-contained page. It is fixed at build time, so what needs a server is left out. */
export const OFFLINE: boolean = import.meta.env.MODE === 'offline';
