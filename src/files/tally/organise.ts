export * from './close.ts';
export * from './define.ts';
export * from './invitations.ts';
