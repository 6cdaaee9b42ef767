package io.secstream.keymanager.internal.service;

import com.google.protobuf.MessageLite;
import io.secstream.keymanager.internal.authority.KeyPairs;
import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.protocol.internal.history.HistoryAddress;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryException.Problem;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.history.Passes;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The key manager's calls to the history service. Never make one within the store's lock. */
final class HistoryLink {
  static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final Duration FOR_THE_BODY = Duration.ofSeconds(2);

  private final KeyStore store;
  private final @Nullable HistoryAddress address;
  private final Map<String, HistoryClient> clients = new ConcurrentHashMap<>();

  HistoryLink(KeyStore store, @Nullable HistoryAddress address) {
    this.store = store;
    this.address = address;
  }

  boolean isConfigured() {
    return address != null;
  }

  /** Throws {@link HistoryException} unless it succeeds in about that time. */
  <Q extends MessageLite, A extends MessageLite> A call(
      String app, HistoryRoute<Q, A> route, Q request, Duration patience) {
    HistoryClient client = clients.computeIfAbsent(app, this::newClient);
    // The client's own limit ends with the answer's headers.
    FutureTask<A> call = new FutureTask<>(() -> client.call(route, request, patience));
    Thread caller = new Thread(call, "secstream-keys-history");
    caller.setDaemon(true);
    caller.start();
    try {
      return call.get(patience.plus(FOR_THE_BODY).toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException known
          ? known
          : Problem.FAILED.because("the call to the history service failed", e);
    } catch (TimeoutException e) {
      throw Problem.UNAVAILABLE.because("the history service's answer did not end in time", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.UNAVAILABLE.because("the key manager is stopping", e);
    } finally {
      call.cancel(true);
    }
  }

  private HistoryClient newClient(String app) {
    if (address == null) {
      throw Problem.UNAVAILABLE.because(
          "the key manager has no address of a history service; set history.url, and start it again");
    }
    return new HistoryClient(
        address,
        () ->
            Passes.forKeyManager(
                app,
                KeyPairs.signing(store.call(store::settings).getSignersList()),
                store.nowMillis()));
  }
}
