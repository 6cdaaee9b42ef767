package io.secstream.protocol.internal.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.MessageLite;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.SelectRequest;
import io.secstream.protocol.internal.wire.Signed;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Calls the history service for one app. Each call throws {@link HistoryException} unless it
 * succeeds. Thread-safe.
 */
public final class HistoryClient {
  private static final Duration CONNECT = Duration.ofSeconds(10);

  /** Catching up with a long backlog takes the longest. */
  private static final Duration PATIENCE = Duration.ofMinutes(30);

  private static final Duration PASS_KEPT = Passes.LIFETIME.dividedBy(5);
  private static final int MAX_REASON_BYTES = 4096;

  /** So that the cloud cannot fill the memory of a caller such as the key manager. */
  private static final int MAX_ANSWER_BYTES = 64 << 20;

  private final URI server;
  private final HttpClient http;
  private final Supplier<Signed> passes;
  private @Nullable String pass;
  private long passNanos;

  /** {@code passes} gives a fresh pass each time. */
  public HistoryClient(HistoryAddress address, Supplier<Signed> passes) {
    this.server = address.url();
    this.passes = passes;
    this.http =
        address.newClient().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT).build();
  }

  public <Q extends MessageLite, A extends MessageLite> A call(
      HistoryRoute<Q, A> route, Q request) {
    return call(route, request, PATIENCE);
  }

  /** For a caller that others wait on. */
  public <Q extends MessageLite, A extends MessageLite> A call(
      HistoryRoute<Q, A> route, Q request, Duration patience) {
    try (InputStream body = send(route, request, patience)) {
      byte[] answer = body.readNBytes(MAX_ANSWER_BYTES + 1);
      if (answer.length > MAX_ANSWER_BYTES) {
        throw Problem.FAILED.because(
            "the history service's answer has more than " + MAX_ANSWER_BYTES + " bytes");
      }
      return route.answer().parseFrom(answer);
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  /** Hands on each entry and group as it comes, and returns only if all have. */
  public void select(SelectRequest request, Consumer<Found> answers) {
    try (InputStream body =
        new BufferedInputStream(send(HistoryRoute.SELECT, request, PATIENCE), 1 << 16)) {
      for (Found found; (found = Found.parseDelimitedFrom(body)) != null; ) {
        if (found.hasEnd()) {
          // Reading to the end lets the connection serve again.
          body.transferTo(OutputStream.nullOutputStream());
          return;
        } else if (found.hasFailure()) {
          throw Problem.FAILED.because(found.getFailure());
        }
        answers.accept(found);
      }
      throw new IOException("its answer is cut off");
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private InputStream send(HistoryRoute<?, ?> route, MessageLite request, Duration patience)
      throws IOException {
    HttpRequest post =
        HttpRequest.newBuilder(server.resolve(route.path()))
            .timeout(patience)
            .header("Authorization", "Bearer " + pass())
            .POST(HttpRequest.BodyPublishers.ofByteArray(request.toByteArray()))
            .build();
    try {
      HttpResponse<InputStream> response =
          http.send(post, HttpResponse.BodyHandlers.ofInputStream());
      if (response.statusCode() == 200) {
        return response.body();
      }
      try (InputStream reason = response.body()) {
        throw Problem.of(response.statusCode())
            .because(new String(reason.readNBytes(MAX_REASON_BYTES), UTF_8).strip());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.UNAVAILABLE.because("the call to the history service was interrupted", e);
    }
  }

  private synchronized String pass() {
    if (pass == null || System.nanoTime() - passNanos > PASS_KEPT.toNanos()) {
      pass = Base64.getUrlEncoder().withoutPadding().encodeToString(passes.get().toByteArray());
      passNanos = System.nanoTime();
    }
    return pass;
  }

  private HistoryException unreachable(IOException problem) {
    if (problem instanceof SSLHandshakeException) {
      return Problem.UNKNOWN_CALLER.because(
          "the server at %s has no certificate that is trusted here (%s); name its authority's PEM file"
              .formatted(server, problem.getMessage()),
          problem);
    }
    return Problem.UNAVAILABLE.because(
        problem instanceof ConnectException
            ? "no history service answers at "
                + server
                + "; start it with 'secstream history serve'"
            : "the call to the history service at %s broke off (%s); its log may say why"
                .formatted(server, problem),
        problem);
  }
}
