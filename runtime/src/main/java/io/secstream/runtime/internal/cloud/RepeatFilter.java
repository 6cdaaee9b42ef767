package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.SeenSequences;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.state.WordKey;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** Lets each reading through once. A boot is forgotten when a repeat from it could only be late. */
final class RepeatFilter {
  /** Keeps a boot's entry far smaller than the largest record of a state topic. */
  static final int MAX_GAPS = 50_000;

  enum Verdict {
    FIRST,
    REPEAT,
    TOO_MANY_GAPS
  }

  private static final class Boot extends Changes.Item {
    final ByteString device;
    final ByteString id;
    final SequenceSet seen;
    final BootSeries series = new BootSeries();
    long expiryMillis;

    /** Its place in the queue, which lags behind so that readings need not reorder that. */
    long reviewMillis;

    Boot(ByteString device, ByteString id, SequenceSet seen, long expiryMillis) {
      super(new ByteKey.Builder().add(device).add(id).build());
      this.device = device;
      this.id = id;
      this.seen = seen;
      this.expiryMillis = expiryMillis;
      this.reviewMillis = expiryMillis;
    }

    /** As {@link EnvelopeView#deviceAndBoot} gives it. */
    WordKey words() {
      ByteBuffer both = ByteBuffer.wrap(device.concat(id).toByteArray());
      return new WordKey().probe(both.getLong(), both.getLong(), both.getLong(), both.getLong());
    }
  }

  private final Map<WordKey, Boot> boots = new HashMap<>();
  private final Queue<Boot> reviews =
      new PriorityQueue<>(Comparator.comparingLong(boot -> boot.reviewMillis));
  private final Changes<Boot> changes = new Changes<>();
  private final WordKey probe = new WordKey();

  /**
   * Notes the reading if it is new. From the watermark {@code expiryMillis} on, no operator takes
   * it.
   */
  Verdict admit(EnvelopeView reading, long expiryMillis) {
    Boot boot = boots.get(reading.deviceAndBoot(probe));
    if (boot == null) {
      boot = register(new Boot(reading.device(), reading.boot(), new SequenceSet(), expiryMillis));
    }
    if (boot.seen.wouldExceed(MAX_GAPS, reading.sequence())) {
      return Verdict.TOO_MANY_GAPS;
    }
    if (!boot.seen.add(reading.sequence())) {
      return Verdict.REPEAT;
    }
    boot.expiryMillis = Math.max(boot.expiryMillis, expiryMillis);
    changes.touch(boot);
    reading.keepSeriesIn(boot.series);
    return Verdict.FIRST;
  }

  /** Keeps a reading from counting again until a watermark, whether or not it was known. */
  void remember(EnvelopeView reading, long expiryMillis) {
    if (admit(reading, expiryMillis) == Verdict.REPEAT) {
      Boot boot = requireNonNull(boots.get(reading.deviceAndBoot(probe)));
      if (boot.expiryMillis < expiryMillis) {
        boot.expiryMillis = expiryMillis;
        changes.touch(boot);
      }
    }
  }

  /** Whether the reading has been let through, and is still remembered. */
  boolean has(EnvelopeView reading) {
    Boot boot = boots.get(reading.deviceAndBoot(probe));
    return boot != null && boot.seen.contains(reading.sequence());
  }

  void drain(long watermark, StateWriter state) {
    while (!reviews.isEmpty() && reviews.element().reviewMillis <= watermark) {
      Boot boot = reviews.remove();
      if (boot.expiryMillis <= watermark) {
        boots.remove(boot.words());
        changes.remove(boot);
      } else {
        boot.reviewMillis = boot.expiryMillis;
        reviews.add(boot);
      }
    }
    for (Boot boot : changes.drain(state)) {
      SeenSequences.Builder seen =
          SeenSequences.newBuilder()
              .setDevice(boot.device)
              .setBoot(boot.id)
              .addAllRanges(boot.seen.toRanges())
              .setExpiryMillis(boot.expiryMillis);
      state.put(boot.key(), StateEntry.newBuilder().setSeen(seen));
    }
  }

  void restore(SeenSequences entry) {
    SequenceSet seen = SequenceSet.of(entry.getRangesList());
    register(
        changes.restored(
            new Boot(entry.getDevice(), entry.getBoot(), seen, entry.getExpiryMillis())));
  }

  private Boot register(Boot boot) {
    boots.put(boot.words(), boot);
    reviews.add(boot);
    return boot;
  }
}
