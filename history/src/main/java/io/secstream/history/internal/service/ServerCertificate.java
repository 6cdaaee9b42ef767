package io.secstream.history.internal.service;

import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.tls.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/**
 * What the service shows for TLS. It protects passes and tokens on their way, and opens no data.
 *
 * @param chain a PEM file, the service's own certificate first
 * @param key a PEM file with its unencrypted PKCS #8 key, for EC or RSA
 */
public record ServerCertificate(Path chain, Path key) {
  SSLContext context() {
    try (InputStream pem = Files.newInputStream(chain)) {
      List<X509Certificate> certificates =
          CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
              .map(X509Certificate.class::cast)
              .toList();
      if (certificates.isEmpty()) {
        throw new IOException("the first has no certificate");
      }
      KeyFactory keys = KeyFactory.getInstance(certificates.get(0).getPublicKey().getAlgorithm());
      return Tls.context(
          keys.generatePrivate(new PKCS8EncodedKeySpec(privateKey())), certificates, List.of());
    } catch (IOException | GeneralSecurityException | DecoderException e) {
      String reason =
          e instanceof FileSystemException unread
              ? "cannot read " + unread.getFile()
              : e.getMessage();
      throw Problem.INVALID.because(
          "cannot use the certificate %s and the key %s: %s".formatted(chain, key, reason), e);
    }
  }

  private byte[] privateKey() throws IOException, InvalidKeySpecException {
    try (PemReader pem = new PemReader(Files.newBufferedReader(key))) {
      for (PemObject block; (block = pem.readPemObject()) != null; ) {
        if (block.getType().equals("PRIVATE KEY")) {
          return block.getContent();
        }
      }
    }
    throw new InvalidKeySpecException(
        "the second has no 'PRIVATE KEY'; convert it with 'openssl pkcs8 -topk8 -nocrypt'");
  }
}
