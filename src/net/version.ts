/** The version in package.json. Holders of one ceremony must all run the same. */
export const APP_VERSION = '0.2.0';
