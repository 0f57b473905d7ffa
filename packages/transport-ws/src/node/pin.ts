/** For an X509Certificate, which is not named, so that the published types need none of Node's. */
export function pinOf(certificate: { readonly fingerprint256: string }): string {
  return certificate.fingerprint256.replaceAll(':', '').toLowerCase();
}
