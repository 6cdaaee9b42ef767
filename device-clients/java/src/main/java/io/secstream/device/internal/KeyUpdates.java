package io.secstream.device.internal;

import com.google.protobuf.ByteString;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.format.FormatException;
import io.secstream.protocol.internal.keys.client.IdentityFolder;
import io.secstream.protocol.internal.keys.client.KeyClient;
import io.secstream.protocol.internal.keys.client.KeyServiceException;
import io.secstream.protocol.internal.keys.client.KeyServiceException.Reason;
import io.secstream.protocol.internal.keys.client.PrivateFiles;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.wire.BundleReply;
import io.secstream.protocol.internal.wire.BundleRequest;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps an enrolled device's keys and certificate current. It tells the key manager of each key set
 * under which Kafka may still get a reading, so that none is destroyed too soon.
 */
public final class KeyUpdates implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KeyUpdates.class);

  /** A device that starts would rather not send under keys that were replaced while it was off. */
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(3);

  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

  private final IdentityFolder folder;
  private final KeyClient keyManager;
  private final FolderLock lock;
  private final CountDownLatch contacted = new CountDownLatch(1);

  private volatile @Nullable Thread thread;
  private volatile @Nullable String revocation;
  private long current;

  public KeyUpdates(IdentityFolder folder) throws IOException {
    if (!folder.exists()) {
      throw new IllegalArgumentException(
          folder.path() + " holds no certificate; call DeviceClient.enrol first");
    }
    this.folder = folder;
    try {
      keyManager = new KeyClient(folder, folder.server());
    } catch (KeyServiceException e) {
      throw refusal(e);
    }
    lock = FolderLock.take(folder.path());
  }

  public static void enrol(String token, IdentityFolder folder) throws IOException {
    try {
      if (!folder.exists()) {
        KeyClient.enrol(token, folder);
      }
    } catch (KeyServiceException e) {
      throw refusal(e);
    }
    if (Files.notExists(folder.bundleFile())) {
      try (KeyUpdates updates = new KeyUpdates(folder)) {
        updates.firstBundle(Set.of());
      }
    }
  }

  /**
   * The stored bundle or, if that is missing or damaged, the key manager's.
   *
   * @param buffered the key sets of readings that Kafka lacks
   */
  public DeviceBundle firstBundle(Set<Long> buffered) throws IOException {
    if (Files.exists(folder.bundleFile())) {
      try {
        return DeviceBundle.parse(SecretBytes.copyOf(Files.readAllBytes(folder.bundleFile())));
      } catch (FormatException e) {
        LOG.warn("{} is fetched again: {}", folder.bundleFile(), e.getMessage());
      }
    }
    try {
      BundleRequest.Builder request = BundleRequest.newBuilder();
      if (!buffered.isEmpty()) {
        // The first is the one in use, and the key manager sends no bundle if that is its latest.
        request.addHolding(Envelopes.NO_KEY_SET).addAllHolding(buffered);
      }
      return store(keyManager.call(Route.BUNDLE, request.build()).getBundle());
    } catch (FormatException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    } catch (KeyServiceException e) {
      if (e.reason() == Reason.REVOKED) {
        throw new IllegalStateException(e.getMessage(), e);
      }
      throw refusal(e);
    }
  }

  /**
   * Starts asking for news, and waits briefly for the first answer.
   *
   * @param device switches to a bundle
   * @param buffered gives the key sets of readings that Kafka lacks
   */
  public void follow(
      DeviceBundle first, Consumer<DeviceBundle> device, Supplier<Set<Long>> buffered)
      throws InterruptedIOException {
    current = first.keys().id();
    Thread follower = new Thread(() -> keepAsking(device, buffered), "secstream-key-updates");
    follower.setDaemon(true);
    thread = follower;
    follower.start();
    try {
      if (contacted.await(FIRST_CONTACT.toMillis(), TimeUnit.MILLISECONDS)) {
        requireUnrevoked();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for the key manager");
    }
  }

  public void requireUnrevoked() {
    if (revocation != null) {
      throw new IllegalStateException(revocation + ", and its readings no longer count");
    }
  }

  @Override
  public void close() throws IOException {
    Optional.ofNullable(thread).ifPresent(Thread::interrupt);
    lock.close();
  }

  private void keepAsking(Consumer<DeviceBundle> device, Supplier<Set<Long>> buffered) {
    Duration backOff = SHORTEST_PAUSE;
    while (revocation == null && lock.isHeld()) {
      Duration pause;
      try {
        Duration asked = ask(device, buffered.get());
        Duration owed = Collections.min(List.of(keyManager.renewalPause(), LONGEST_PAUSE));
        pause = Collections.max(List.of(asked, owed));
        backOff = SHORTEST_PAUSE;
      } catch (IOException | RuntimeException e) {
        if (e instanceof KeyServiceException refusal && refusal.reason() == Reason.REVOKED) {
          revocation = e.getMessage();
        } else if (backOff.equals(SHORTEST_PAUSE) && lock.isHeld()) {
          LOG.warn("The device works on from its stored keys: {}", e.getMessage());
        }
        pause = backOff;
        backOff = Collections.min(List.of(backOff.multipliedBy(2), LONGEST_PAUSE));
      }
      contacted.countDown();
      try {
        // Spread out, so that a fleet does not call all at once when the server is back.
        Thread.sleep(
            pause.toMillis() / 2 + ThreadLocalRandom.current().nextLong(pause.toMillis() / 2 + 1));
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Returns how long to pause before the next call. */
  private Duration ask(Consumer<DeviceBundle> device, Set<Long> buffered) throws IOException {
    List<Long> draining = buffered.stream().filter(keySet -> keySet != current).toList();
    boolean settled = draining.isEmpty();
    BundleReply reply =
        keyManager.call(
            Route.BUNDLE,
            BundleRequest.newBuilder()
                .addHolding(current)
                .addAllHolding(draining)
                .setWait(settled && contacted.getCount() == 0)
                .build());
    if (reply.getBundle().isEmpty()) {
      return settled ? Duration.ofMillis(reply.getPauseMillis()) : SHORTEST_PAUSE.multipliedBy(4);
    }
    // An earlier epoch is taken too. TLS rules out a replay, so it comes from a key manager that
    // was
    // restored without its ledger, and that can no longer decrypt under the later one.
    DeviceBundle next = store(reply.getBundle());
    device.accept(next);
    current = next.keys().id();
    return SHORTEST_PAUSE;
  }

  private DeviceBundle store(ByteString bytes) throws IOException {
    DeviceBundle bundle = DeviceBundle.parse(SecretBytes.copyOf(bytes.toByteArray()));
    PrivateFiles.write(folder.bundleFile(), bytes.toByteArray());
    return bundle;
  }

  /** Throws for what cannot succeed, and returns the exception for what may. */
  private static IOException refusal(KeyServiceException problem) {
    if (!problem.isWrongCall()) {
      return new IOException(problem.getMessage(), problem);
    }
    throw new IllegalArgumentException(problem.getMessage(), problem);
  }
}
