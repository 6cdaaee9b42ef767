package io.secstream.keymanager.internal.authority;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.tls.Tls;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class AuthorityTest {
  private static final Instant NOW = Instant.parse("2024-01-01T00:00:00Z");

  private final Authority authority = newAuthority();

  @Test
  void javaAcceptsTheSignatureOfACertificate() throws GeneralSecurityException {
    X509Certificate certificate = Tls.certificate(issue());

    certificate.verify(Tls.publicKey(authority.current().getPublicKey().toByteArray()));
    assertThat(authority.issuerOf(certificate)).hasValue(1);
  }

  @Test
  void aVerifiedCertificateStaysForeignToAnAuthorityOfTheSameName()
      throws GeneralSecurityException {
    X509Certificate certificate = Tls.certificate(issue());

    assertThat(authority.issuerOf(certificate)).hasValue(1);
    assertThat(newAuthority().issuerOf(certificate)).isEmpty();
  }

  @Test
  void aDamagedSignatureHasNoIssuer() throws GeneralSecurityException {
    byte[] bytes = issue();
    assertThat(authority.issuerOf(Tls.certificate(bytes))).hasValue(1);

    bytes[bytes.length - 1] ^= 1;
    assertThat(authority.issuerOf(Tls.certificate(bytes))).isEmpty();
  }

  @Test
  void aCertificateKeepsItsIssuerInALocaleWithOtherDigits() throws GeneralSecurityException {
    X509Certificate certificate = Tls.certificate(issue());
    Locale usual = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG-u-nu-arab"));
    try {
      assertThat(authority.issuerOf(certificate)).hasValue(1);
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, usual);
    }
  }

  private byte[] issue() {
    ByteString key = ByteString.copyFrom(Tls.newKeyPair().getPublic().getEncoded());
    return authority.issue(new Subject("ab", 1, 0), key, NOW, NOW.plusSeconds(60)).toByteArray();
  }

  private static Authority newAuthority() {
    return new Authority("store", new Authority("store", List.of()).withNext(NOW));
  }
}
