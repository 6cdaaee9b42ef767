package io.secstream.protocol.internal.keys.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.wire.Role;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Set;
import javax.net.ssl.SSLContext;

/** HTTPS calls to one key manager, under one certificate or none. Thread-safe. */
final class Connection {
  private static final Duration CONNECT = Duration.ofSeconds(10);

  /** Longer than the server holds an answer back. */
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /** An operator's command may encrypt tables for many key sets. */
  private static final Duration OPERATORS_PATIENCE = Duration.ofHours(1);

  record Answer<A>(A message, boolean renew) {}

  private final URI server;
  private final HttpClient http;

  Connection(URI server, SSLContext context) {
    if (!"https".equals(server.getScheme()) || server.getHost() == null) {
      throw Reason.INVALID.because(
          "the key manager's address must be written as https://HOST:PORT");
    }
    this.server = server;
    this.http =
        HttpClient.newBuilder()
            .sslContext(context)
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT)
            .build();
  }

  <Q extends MessageLite, A extends MessageLite> Answer<A> call(Route<Q, A> route, Q request) {
    if (request.getSerializedSize() > route.maxBytes()) {
      throw route.tooLarge();
    }
    HttpRequest post =
        HttpRequest.newBuilder(server.resolve(route.path()))
            .timeout(route.roles().equals(Set.of(Role.OPERATOR)) ? OPERATORS_PATIENCE : PATIENCE)
            .POST(HttpRequest.BodyPublishers.ofByteArray(request.toByteArray()))
            .build();
    try {
      HttpResponse<byte[]> response = http.send(post, HttpResponse.BodyHandlers.ofByteArray());
      if (response.statusCode() != 200) {
        throw Reason.of(response.statusCode()).because(new String(response.body(), UTF_8).strip());
      }
      return new Answer<>(
          route.answer().parseFrom(response.body()),
          response.headers().firstValue(Route.RENEW_HEADER).isPresent());
    } catch (IOException e) {
      throw unreachable(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Reason.UNAVAILABLE.because("the call to the key manager was interrupted", e);
    }
  }

  private KeyServiceException unreachable(IOException problem) {
    for (Throwable cause = problem; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateException) {
        return Reason.UNKNOWN_CALLER.because(
            "the server at %s is not the key manager of this certificate or token, or this machine's clock is wrong (%s)"
                .formatted(server, cause.getMessage()),
            problem);
      }
    }
    return Reason.UNAVAILABLE.because(
        problem instanceof ConnectException
            ? "no key manager answers at " + server + "; start it with 'secstream keys serve'"
            : "the call to the key manager at %s broke off (%s); its log may say why"
                .formatted(server, problem),
        problem);
  }
}
