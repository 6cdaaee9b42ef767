package io.secstream.keymanager.internal.authority;

import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x500.X500Name;

/**
 * What a caller's certificate says of it. The device's name is not in it, since TLS 1.2 sends
 * certificates in the clear.
 *
 * @param credential the id of the stored credential, in hexadecimal
 * @param generation one for the credential's first certificate, and one more for each renewal
 * @param trustVersion that of the store when the certificate was made
 */
public record Subject(String credential, int generation, int trustVersion) {
  private static final Pattern NAME = Pattern.compile("CN=([0-9a-f]+)\\.(\\d{1,9})\\.(\\d{1,9})");

  public static Optional<Subject> of(X509Certificate certificate) {
    Matcher name = NAME.matcher(certificate.getSubjectX500Principal().getName());
    return name.matches()
        ? Optional.of(
            new Subject(
                name.group(1), Integer.parseInt(name.group(2)), Integer.parseInt(name.group(3))))
        : Optional.empty();
  }

  X500Name toName() {
    return new X500Name("CN=" + credential + "." + generation + "." + trustVersion);
  }
}
