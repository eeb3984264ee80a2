import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Writes a self-signed certificate and its key under the names that certbot uses. */
export function makeCertificate(folder: string, names: string): { cert: string; key: string } {
  const [cert, key] = [join(folder, 'fullchain.pem'), join(folder, 'privkey.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1';
  const subject = ['-subj', '/CN=Keymoot test', '-addext', `subjectAltName=${names}`];
  execFileSync('openssl', [...request.split(' '), ...subject, '-out', cert, '-keyout', key], {
    stdio: 'pipe',
  });
  return { cert, key };
}
