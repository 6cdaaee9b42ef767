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
  private final List<Succession> unstored = new ArrayList<>();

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
  public boolean add(Succession succession) {
    boolean first =
        successors.putIfAbsent(succession.getKeySet(), succession.getSuccessor()) == null;
    if (first) {
      unstored.add(succession);
    }
    return first;
  }

  public boolean contains(long keySet) {
    return !successors.isEmpty() && successors.containsKey(keySet);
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
    for (Succession closure : unstored) {
      state.put(
          new ByteKey.Builder().add("closed").add(closure.getKeySet()).build(),
          StateEntry.newBuilder().setClosedKeySet(closure));
    }
    unstored.clear();
  }

  public void restore(Succession closure) {
    successors.put(closure.getKeySet(), closure.getSuccessor());
  }
}
