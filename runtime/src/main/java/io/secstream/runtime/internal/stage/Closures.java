package io.secstream.runtime.internal.stage;

import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The key sets that one partition has seen closed, each with its successor. */
public final class Closures {
  private final Map<Long, Long> successors = new HashMap<>();
  private final Map<Long, Long> offsets = new HashMap<>();
  private final List<StateEntry.Builder> unstored = new ArrayList<>();

  /** Whether it names two key sets, and the second does not lead back to the first. */
  public boolean admits(Succession succession) {
    return succession.getKeySet() != Envelopes.NO_KEY_SET
        && succession.getSuccessor() != Envelopes.NO_KEY_SET
        && openAfter(succession.getSuccessor()) != succession.getKeySet();
  }

  /**
   * Closes a key set by a succession that it {@link #admits}. Returns false if it was closed
   * before.
   */
  public boolean add(Succession succession, long offset) {
    boolean first =
        successors.putIfAbsent(succession.getKeySet(), succession.getSuccessor()) == null;
    if (first) {
      offsets.put(succession.getKeySet(), offset);
      unstored.add(StateEntry.newBuilder().setClosedKeySet(succession).setOffset(offset));
    }
    return first;
  }

  public boolean contains(long keySet) {
    return !successors.isEmpty() && successors.containsKey(keySet);
  }

  /** Whether its mark comes before this offset. */
  public boolean wasClosedAt(long keySet, long offset) {
    return !offsets.isEmpty() && offsets.getOrDefault(keySet, Long.MAX_VALUE) < offset;
  }

  /** The key set itself if it is open, and otherwise the first of its successors that is. */
  public long openAfter(long keySet) {
    long open = keySet;
    for (Long next = successors.get(open); next != null; next = successors.get(open)) {
      open = next;
    }
    return open;
  }

  public void drain(StateWriter state) {
    for (StateEntry.Builder entry : unstored) {
      state.put(
          new ByteKey.Builder().add("closed").add(entry.getClosedKeySet().getKeySet()).build(),
          entry);
    }
    unstored.clear();
  }

  public void restore(StateEntry entry) {
    Succession closure = entry.getClosedKeySet();
    offsets.put(closure.getKeySet(), entry.getOffset());
    successors.put(closure.getKeySet(), closure.getSuccessor());
  }
}
