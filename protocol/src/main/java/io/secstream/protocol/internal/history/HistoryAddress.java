package io.secstream.protocol.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.tls.Tls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the history service is.
 *
 * @param authority a PEM file with the certificates to trust for it; if null, the JVM's own
 */
public record HistoryAddress(URI url, @Nullable Path authority) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[?::1]?");

  private static final int HIGHEST_PORT = 65_535;
  private static final int MAX_PEM_BYTES = 4 << 20;

  /** Passes and tokens travel in the clear only within one machine. */
  public HistoryAddress {
    String host = url.getHost();
    if (host == null
        || url.getPort() > HIGHEST_PORT
        || !("https".equals(url.getScheme())
            || ("http".equals(url.getScheme()) && isLoopback(host)))) {
      throw Problem.INVALID.because(
          "the history service's address must be https://HOST:PORT, or http://127.0.0.1:PORT on this machine");
    }
  }

  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  HttpClient.Builder newClient() {
    HttpClient.Builder client = HttpClient.newBuilder();
    if (authority == null) {
      return client;
    }
    try {
      return client.sslContext(Tls.context(certificatesIn(authority)));
    } catch (IOException e) {
      throw Problem.INVALID.because("cannot read " + authority + "; check the path", e);
    } catch (GeneralSecurityException e) {
      throw Problem.INVALID.because(
          "%s holds no certificate, or a damaged one; give a PEM file in UTF-8, with lines from -----BEGIN CERTIFICATE-----"
              .formatted(authority),
          e);
    }
  }

  private static List<X509Certificate> certificatesIn(Path file)
      throws IOException, GeneralSecurityException {
    String pem;
    try (InputStream bytes = Files.newInputStream(file)) {
      // The JDK does not see a block that begins after a byte-order mark.
      pem = new String(bytes.readNBytes(MAX_PEM_BYTES), UTF_8).replace('\uFEFF', '\n');
    }
    List<X509Certificate> trusted =
        CertificateFactory.getInstance("X.509")
            .generateCertificates(new ByteArrayInputStream(pem.getBytes(UTF_8)))
            .stream()
            .map(X509Certificate.class::cast)
            .toList();
    if (trusted.isEmpty()) {
      throw new CertificateException("the file is empty");
    }
    return trusted;
  }
}
