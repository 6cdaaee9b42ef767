package io.secstream.device;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link DeviceClient} spends disk, memory and idle time. Immutable.
 *
 * <pre>{@code
 * DeviceOptions.defaults().withBufferBytes(8 << 20).withSyncEvery(Duration.ofSeconds(5))
 * }</pre>
 *
 * <p>A negative size or period throws {@link IllegalArgumentException}. Budgets of memory are kept
 * by an estimate of each value's size.
 */
public final class DeviceOptions {
  /** A board without a battery starts its clock in 1970, or at some other date before this. */
  private static final Instant EARLIEST_SET_CLOCK = Instant.parse("2025-01-01T00:00:00Z");

  long bufferBytes = 64 << 20;
  @Nullable Path bufferFolder;
  boolean bufferInMemory;
  Duration syncEvery = Duration.ZERO;
  Supplier<Optional<Instant>> clock =
      () -> Optional.of(Instant.now()).filter(EARLIEST_SET_CLOCK::isBefore);
  long heldBytes = 1 << 20;
  long poolBytes = 256 << 10;
  long cacheBytes = 64 << 10;
  long speculationBytes;
  boolean precomputesInBackground = true;

  private DeviceOptions() {}

  /** The options whose values the other methods give as defaults. */
  public static DeviceOptions defaults() {
    return new DeviceOptions();
  }

  /** The room for encrypted readings that Kafka has not confirmed; 64 MiB by default. */
  public DeviceOptions withBufferBytes(long bytes) {
    return changed(copy -> copy.bufferBytes = checked(bytes));
  }

  /**
   * Keeps the buffer in a folder of its own. By default an enrolled device has it in {@code buffer}
   * within its folder, and any other in memory.
   */
  public DeviceOptions withBufferIn(Path folder) {
    return changed(
        copy -> {
          copy.bufferFolder = requireNonNull(folder);
          copy.bufferInMemory = false;
        });
  }

  /** Keeps the buffer in memory, where it ends with the process. */
  public DeviceOptions withBufferInMemory() {
    return changed(copy -> copy.bufferInMemory = true);
  }

  /**
   * Syncs the buffer this long after a write, so a power cut may lose the readings of that period.
   * With zero, the default, {@code publish} syncs before it returns.
   */
  public DeviceOptions withSyncEvery(Duration period) {
    if (period.isNegative()) {
      throw new IllegalArgumentException("the period between syncs cannot be negative: " + period);
    }
    return changed(copy -> copy.syncEvery = period);
  }

  /**
   * The clock, which gives nothing while it is not set. It is asked often, from any thread. By
   * default it is the system's, once that shows 2025 or later.
   */
  public DeviceOptions withClock(Supplier<Optional<Instant>> clock) {
    return changed(copy -> copy.clock = requireNonNull(clock));
  }

  /** The memory for readings that wait for the clock; 1 MiB by default. */
  public DeviceOptions withHeldBytes(long bytes) {
    return changed(copy -> copy.heldBytes = checked(bytes));
  }

  /** The memory for precomputed randomness; 256 KiB by default. */
  public DeviceOptions withPoolBytes(long bytes) {
    return changed(copy -> copy.poolBytes = checked(bytes));
  }

  /** The memory for recent deterministic ciphertexts; 64 KiB by default. */
  public DeviceOptions withCacheBytes(long bytes) {
    return changed(copy -> copy.cacheBytes = checked(bytes));
  }

  /**
   * The memory for public-key ciphertexts of values that have lately been repeated, which are made
   * ahead and used once. None by default, since timing then shows which values are repeats.
   */
  public DeviceOptions withSpeculationBytes(long bytes) {
    return changed(copy -> copy.speculationBytes = checked(bytes));
  }

  /** Leaves all idle-time work to the caller's {@link DeviceClient#precompute}. */
  public DeviceOptions withoutBackgroundPrecomputation() {
    return changed(copy -> copy.precomputesInBackground = false);
  }

  private DeviceOptions changed(Consumer<DeviceOptions> change) {
    DeviceOptions copy = new DeviceOptions();
    copy.bufferBytes = bufferBytes;
    copy.bufferFolder = bufferFolder;
    copy.bufferInMemory = bufferInMemory;
    copy.syncEvery = syncEvery;
    copy.clock = clock;
    copy.heldBytes = heldBytes;
    copy.poolBytes = poolBytes;
    copy.cacheBytes = cacheBytes;
    copy.speculationBytes = speculationBytes;
    copy.precomputesInBackground = precomputesInBackground;
    change.accept(copy);
    return copy;
  }

  private static long checked(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("a budget cannot be negative: " + bytes + " bytes");
    }
    return bytes;
  }
}
