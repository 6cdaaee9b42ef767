package io.secstream.gateway.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.Blob;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;

/** Carries asks to the key manager and its answers back. It can open neither. */
final class AskRelay implements AutoCloseable {
  private static final String ROUTE = "/v1/sealed-bundle";

  /** An ask that names 64 key sets, which is the most, has 562. */
  private static final int LONGEST_ASK_BYTES = 562;

  private static final int CALLS_AT_ONCE = 8;
  private static final int MOST_WAITING = 4096;

  /** By then the device has asked anew, and would refuse the answer. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private static final int OK = 200;
  private static final int FIRST_SERVER_ERROR = 500;

  private final URI route;
  private final HttpClient http;
  private final Journal journal;
  private final BiConsumer<String, byte[]> answer;
  private final Allowance allowance = new Allowance(1, MOST_WAITING);
  private final ExecutorService callers =
      Executors.newFixedThreadPool(CALLS_AT_ONCE, Threads.named("keys"));

  AskRelay(URI keyManager, Path authority, Journal journal, BiConsumer<String, byte[]> answer) {
    this.route = keyManager.resolve(ROUTE);
    this.journal = journal;
    this.answer = answer;
    this.http =
        HttpClient.newBuilder()
            .sslContext(trusting(authority))
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
  }

  /** Never waits. */
  void offer(String user, byte[] ask) throws Refusal {
    if (ask.length > LONGEST_ASK_BYTES) {
      throw new Refusal(Fate.MALFORMED, "it has " + ask.length + " bytes, more than any ask");
    }
    allowance.take(user, 1);
    long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    callers.execute(() -> carry(user, ask, deadlineNanos));
  }

  @Override
  public void close() {
    callers.shutdownNow();
  }

  private void carry(String user, byte[] ask, long deadlineNanos) {
    try {
      byte[] sealed;
      try {
        sealed = call(ask, Duration.ofNanos(deadlineNanos - System.nanoTime()));
      } finally {
        allowance.giveBack(user, 1);
      }
      journal.carried(Fate.ANSWERED);
      answer.accept(user, sealed);
    } catch (Refusal e) {
      journal.dropped(e.fate(), user, e.reason());
    } catch (IOException e) {
      journal.missed(Peer.KEY_MANAGER, describe(e));
      journal.dropped(Fate.ASK_UNANSWERED, user, describe(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private byte[] call(byte[] ask, Duration timeLeft)
      throws Refusal, IOException, InterruptedException {
    if (timeLeft.toMillis() <= 0) {
      throw new Refusal(Fate.ASK_UNANSWERED, "it waited too long for the key manager");
    }
    byte[] body = Blob.newBuilder().setData(ByteString.copyFrom(ask)).build().toByteArray();
    HttpResponse<byte[]> response =
        http.send(
            HttpRequest.newBuilder(route)
                .timeout(timeLeft)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build(),
            HttpResponse.BodyHandlers.ofByteArray());
    journal.reached(Peer.KEY_MANAGER);
    if (response.statusCode() != OK) {
      throw new Refusal(
          response.statusCode() < FIRST_SERVER_ERROR ? Fate.ASK_REFUSED : Fate.ASK_UNANSWERED,
          new String(response.body(), UTF_8).strip());
    }
    return Blob.parseFrom(response.body()).getData().toByteArray();
  }

  private String describe(IOException problem) {
    String server = route.getAuthority();
    if (problem instanceof SSLHandshakeException) {
      return "TLS with %s failed (%s); check the key authority against 'secstream keys authority'"
          .formatted(server, Journal.reasonOf(problem));
    }
    return problem instanceof ConnectException
        ? "no key manager answers at " + server
        : "the call to " + server + " broke off: " + Journal.reasonOf(problem);
  }

  private static SSLContext trusting(Path authority) {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          new javax.net.ssl.KeyManager[0], Authorities.in(authority).getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JVM has TLS", e);
    }
  }
}
