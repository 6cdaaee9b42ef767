package io.secstream.gateway.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.TrustManagerFactory;

/** Reads the certificates that vouch for a server. */
final class Authorities {
  private Authorities() {}

  static TrustManagerFactory in(Path pem) {
    try (InputStream input = Files.newInputStream(pem)) {
      KeyStore anchors = KeyStore.getInstance("JKS");
      anchors.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(input)) {
        anchors.setCertificateEntry("authority-" + anchors.size(), each);
      }
      if (anchors.size() == 0) {
        throw new CertificateException("it is empty");
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(anchors);
      return trust;
    } catch (IOException e) {
      throw new GatewayException("cannot read " + pem + "; check the path and its rights", e);
    } catch (GeneralSecurityException e) {
      throw new GatewayException(pem + " must hold certificates as PEM, and nothing else", e);
    }
  }
}
