package io.secstream.runtime.internal.trusted;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.TrustedBundle;
import io.secstream.protocol.internal.wire.AppRequest;
import io.secstream.protocol.internal.wire.TrustedReply;
import io.secstream.runtime.internal.stage.OutageException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An app's plan and keys, from the key manager. They stay in memory, so that no disk of a worker
 * keeps a destroyed epoch, and they are fetched again now and then, so that memory does not either.
 */
public final class KeyFeed implements TrustedKeySource {
  private static final Logger LOG = LoggerFactory.getLogger(KeyFeed.class);
  private static final Duration FRESH = Duration.ofSeconds(10);

  private final KeyClient keyManager;
  private final AppRequest request;
  private final String planJson;
  private final AtomicBoolean fetching = new AtomicBoolean();
  private volatile TrustedBundle bundle;
  private volatile long fetchedNanos = System.nanoTime();

  /** Throws {@link OutageException} unless the key manager gives the keys. */
  public KeyFeed(IdentityFolder identity, URI server, String app) {
    request = AppRequest.newBuilder().setApp(app).build();
    try {
      keyManager = new KeyClient(identity, server);
      TrustedReply first = keyManager.call(Route.TRUSTED_KEYS, request);
      planJson = first.getPlan();
      bundle = keysIn(first);
    } catch (KeyServiceException e) {
      throw outage(e);
    }
  }

  public String planJson() {
    return planJson;
  }

  @Override
  public TrustedBundle current() {
    if (System.nanoTime() - fetchedNanos > FRESH.toNanos() && fetching.compareAndSet(false, true)) {
      Thread thread = new Thread(this::refreshQuietly, "secstream-key-feed");
      thread.setDaemon(true);
      thread.start();
    }
    return bundle;
  }

  @Override
  public synchronized TrustedBundle refresh() {
    try {
      bundle = keysIn(keyManager.call(Route.TRUSTED_KEYS, request));
      return bundle;
    } catch (KeyServiceException e) {
      throw outage(e);
    } finally {
      fetchedNanos = System.nanoTime();
    }
  }

  private void refreshQuietly() {
    try {
      refresh();
    } catch (OutageException e) {
      LOG.warn("The stage goes on with the keys that it has: {}", e.getMessage());
    } finally {
      fetching.set(false);
    }
  }

  private static TrustedBundle keysIn(TrustedReply reply) {
    return TrustedBundle.parse(SecretBytes.copyOf(reply.getBundle().toByteArray()));
  }

  private static OutageException outage(KeyServiceException problem) {
    return new OutageException(
        "the trusted tier waits for its keys: " + problem.getMessage(), problem);
  }
}
