package io.secstream.keymanager.internal.authority;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.tls.Tls;
import io.secstream.protocol.internal.wire.StoredKeyPair;
import io.secstream.protocol.internal.wire.StoredSettings;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.util.IPAddress;

/**
 * A store's certificate authority. Each of its keys certifies the next, so whoever trusts an
 * earlier one still knows the server, and can renew.
 *
 * @param keys oldest first; the last signs
 */
public record Authority(String storeId, List<StoredKeyPair> keys) {
  /** For devices whose clocks are a little behind. */
  private static final Duration BACKDATING = Duration.ofHours(1);

  /** RFC 5280's date for no end. An authority ends when it is replaced. */
  private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int SERIAL_BITS = 127;

  public static Authority of(StoredSettings settings) {
    return new Authority(settings.getStoreId(), settings.getAuthoritiesList());
  }

  /** Whether this is a point of P-256, as a SubjectPublicKeyInfo. */
  public static boolean isUsableKey(ByteString keyInfo) {
    try {
      SubjectPublicKeyInfo info = SubjectPublicKeyInfo.getInstance(keyInfo.toByteArray());
      return SECObjectIdentifiers.secp256r1.equals(info.getAlgorithm().getParameters())
          && !PublicKeyFactory.createKey(info).isPrivate()
          && Tls.publicKey(keyInfo.toByteArray()) instanceof ECPublicKey;
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      return false;
    }
  }

  public StoredKeyPair current() {
    return KeyPairs.last(keys);
  }

  /** The keys with a new one at their end, which alone keeps its private half. */
  public List<StoredKeyPair> withNext(Instant now) {
    KeyPair pair = Tls.newKeyPair();
    int number = keys.isEmpty() ? 1 : current().getNumber() + 1;
    StoredKeyPair.Builder next = KeyPairs.stored(number, pair, now);
    next.setCertificate(
        sign(
            next.build(), nameOf(number), next.getPublicKey(), now, NEVER, Authority::asAuthority));
    if (!keys.isEmpty()) {
      next.setCrossCertificate(
          sign(current(), nameOf(number), next.getPublicKey(), now, NEVER, Authority::asAuthority));
    }
    return KeyPairs.followedBy(keys, next.build());
  }

  public ByteString issue(Subject subject, ByteString publicKey, Instant now, Instant expiry) {
    return sign(
        current(),
        subject.toName(),
        publicKey,
        now,
        expiry,
        certificate -> asLeaf(certificate, KeyPurposeId.id_kp_clientAuth));
  }

  /** A server's TLS, under a new key that is never stored. It takes callers of any of the keys. */
  public SSLContext serverContext(Set<String> hosts, Instant now, Instant expiry) {
    KeyPair pair = Tls.newKeyPair();
    GeneralNames names =
        new GeneralNames(
            hosts.stream()
                .map(
                    host ->
                        new GeneralName(
                            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName,
                            host))
                .toArray(GeneralName[]::new));
    List<ByteString> chain = new ArrayList<>();
    chain.add(
        sign(
            current(),
            new X500Name("CN=SecStream key manager"),
            ByteString.copyFrom(pair.getPublic().getEncoded()),
            now,
            expiry,
            certificate -> {
              asLeaf(certificate, KeyPurposeId.id_kp_serverAuth);
              certificate.addExtension(Extension.subjectAlternativeName, false, names);
            }));
    for (int i = keys.size() - 1; i >= 0; i--) {
      chain.add(i == 0 ? keys.get(i).getCertificate() : keys.get(i).getCrossCertificate());
    }
    try {
      return Tls.context(
          pair.getPrivate(),
          parse(chain),
          parse(keys.stream().map(StoredKeyPair::getCertificate).toList()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("the authority's own certificates are unusable", e);
    }
  }

  /** The number of the key that signed a certificate, if that key is still trusted. */
  public OptionalInt issuerOf(X509Certificate certificate) {
    return keys.stream()
        .filter(key -> hasSigned(key, certificate))
        .mapToInt(StoredKeyPair::getNumber)
        .findAny();
  }

  private boolean hasSigned(StoredKeyPair key, X509Certificate certificate) {
    return nameOf(key.getNumber())
            .equals(X500Name.getInstance(certificate.getIssuerX500Principal().getEncoded()))
        && CertificateSignatures.isSignedBy(certificate, key);
  }

  private X500Name nameOf(int number) {
    return new X500Name("O=SecStream " + storeId + ",CN=Authority " + number);
  }

  private interface Purpose {
    void addTo(X509v3CertificateBuilder certificate) throws IOException;
  }

  private ByteString sign(
      StoredKeyPair issuer,
      X500Name subject,
      ByteString publicKey,
      Instant now,
      Instant expiry,
      Purpose purpose) {
    try {
      PublicKey key = Tls.publicKey(publicKey.toByteArray());
      X509v3CertificateBuilder certificate =
          new JcaX509v3CertificateBuilder(
              nameOf(issuer.getNumber()),
              new BigInteger(SERIAL_BITS, RANDOM).add(BigInteger.ONE),
              Date.from(now.minus(BACKDATING)),
              Date.from(expiry),
              subject,
              key);
      JcaX509ExtensionUtils ids = new JcaX509ExtensionUtils();
      certificate.addExtension(
          Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(key));
      certificate.addExtension(
          Extension.authorityKeyIdentifier,
          false,
          ids.createAuthorityKeyIdentifier(Tls.publicKey(issuer.getPublicKey().toByteArray())));
      purpose.addTo(certificate);
      return ByteString.copyFrom(
          certificate.build(CertificateSignatures.signer(issuer)).getEncoded());
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot sign a certificate", e);
    }
  }

  private static void asAuthority(X509v3CertificateBuilder certificate) throws IOException {
    certificate.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
    certificate.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
  }

  private static void asLeaf(X509v3CertificateBuilder certificate, KeyPurposeId purpose)
      throws IOException {
    certificate.addExtension(Extension.basicConstraints, true, new BasicConstraints(false));
    certificate.addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature));
    certificate.addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
  }

  private static List<X509Certificate> parse(List<ByteString> certificates)
      throws GeneralSecurityException {
    List<X509Certificate> parsed = new ArrayList<>();
    for (ByteString certificate : certificates) {
      parsed.add(Tls.certificate(certificate.toByteArray()));
    }
    return parsed;
  }
}
