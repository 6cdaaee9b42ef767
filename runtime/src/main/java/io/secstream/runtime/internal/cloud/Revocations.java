package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.Readmission;
import io.secstream.protocol.internal.wire.Revocation;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The devices of one partition that have been cut off, and what is still barred to those
 * readmitted.
 */
final class Revocations {
  /**
   * Of one device's marks, for readings that are read again. Protocol Buffers nest only 100 deep.
   */
  private static final int HISTORY = 64;

  private final Map<ByteKey, Revocation> byDevice = new HashMap<>();
  private final Set<ByteKey> changed = new HashSet<>();
  private final ByteKey.Builder keys = new ByteKey.Builder();

  /** Whether the marks before its offset bar the reading. */
  boolean bars(EnvelopeView reading, long offset) {
    if (byDevice.isEmpty()) {
      return false;
    }
    Revocation entry = byDevice.get(reading.addDevice(keys.clear()).probe());
    while (entry != null && entry.getOffset() > offset) {
      entry = entry.hasBefore() ? entry.getBefore() : null;
    }
    return entry != null
        && (!entry.getReadmitted() || entry.getBarredKeySetsList().contains(reading.keySet()));
  }

  void cut(ByteString device, long offset) {
    change(device, /* readmitted= */ false, List.of(), offset);
  }

  void readmit(Readmission readmission, long offset) {
    change(
        readmission.getDevice(),
        /* readmitted= */ true,
        readmission.getBarredKeySetsList(),
        offset);
  }

  void drain(StateWriter state) {
    for (ByteKey device : changed) {
      state.put(
          keys.clear().add("cut").add(device).build(),
          StateEntry.newBuilder().setCut(requireNonNull(byDevice.get(device))));
    }
    changed.clear();
  }

  void restore(Revocation entry) {
    byDevice.put(keyOf(entry.getDevice()), entry);
  }

  /** What was barred once stays barred. */
  private void change(ByteString device, boolean readmitted, List<Long> moreBarred, long offset) {
    ByteKey key = keyOf(device);
    Revocation before = byDevice.get(key);
    Set<Long> barred = new TreeSet<>(moreBarred);
    Revocation.Builder entry = Revocation.newBuilder();
    if (before != null) {
      barred.addAll(before.getBarredKeySetsList());
      if (before.getReadmitted() == readmitted && before.getBarredKeySetsCount() == barred.size()) {
        return;
      }
      entry.setBefore(latestOf(before, HISTORY));
    }
    byDevice.put(
        key,
        entry
            .setDevice(device)
            .setReadmitted(readmitted)
            .addAllBarredKeySets(barred)
            .setOffset(offset)
            .build());
    changed.add(key);
  }

  private static Revocation latestOf(Revocation entry, int count) {
    Revocation.Builder kept = entry.toBuilder().clearBefore();
    return (entry.hasBefore() && count > 1
            ? kept.setBefore(latestOf(entry.getBefore(), count - 1))
            : kept)
        .build();
  }

  private ByteKey keyOf(ByteString device) {
    return keys.clear().add(device).build();
  }
}
