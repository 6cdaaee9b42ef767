package io.secstream.protocol.internal.history;

import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.tls.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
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

  /** Passes and tokens travel in the clear only within one machine. */
  public HistoryAddress {
    String host = url.getHost();
    if (host == null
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
    try (InputStream pem = Files.newInputStream(authority)) {
      List<X509Certificate> trusted =
          CertificateFactory.getInstance("X.509").generateCertificates(pem).stream()
              .map(X509Certificate.class::cast)
              .toList();
      return client.sslContext(Tls.context(trusted));
    } catch (IOException | GeneralSecurityException e) {
      throw Problem.INVALID.because(
          "cannot read certificates from %s (%s); give a PEM file".formatted(authority, e), e);
    }
  }
}
