package io.secstream.runtime.internal.cloud;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.wire.DeviceMove;
import io.secstream.protocol.internal.wire.MovedScope;
import io.secstream.protocol.internal.wire.ParkedStep;
import io.secstream.protocol.internal.wire.StateEntry;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.runtime.internal.stage.Closures;
import io.secstream.runtime.internal.stage.Watermarks;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.state.Changes;
import io.secstream.runtime.internal.state.StateWriter;
import io.secstream.runtime.internal.vertex.DeviceShares;
import io.secstream.runtime.internal.vertex.VertexHost;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each device's share of a vertex's state under the key set of the reading that it is to
 * meet.
 *
 * <p>While the trusted tier re-encrypts a share, the device's readings are parked, each with the
 * watermark at which it came. Played back with the device's timers between them, they make the same
 * calls as if the state had never left.
 */
final class DeviceMoves {
  /** Leaves a record room for a value that is large by itself. */
  private static final int PIECE_BYTES = 128 * 1024;

  private static final class Move extends Changes.Item {
    final ByteKey device;
    final DeviceMove entry;

    Move(DeviceMove entry) {
      super(new ByteKey.Builder().add("move").add(entry.getDevice()).build());
      this.device = ByteKey.of(entry.getDevice());
      this.entry = entry;
    }
  }

  private final String vertex;
  private final VertexHost host;
  private final DeviceShares shares;
  private final KeyRing keyRing;
  private final Closures closures;
  private final Consumer<ByteString> execute;
  private final Map<ByteKey, Move> moves = new HashMap<>();
  private final Set<Move> unsent = new LinkedHashSet<>();
  private final Changes<Move> changes = new Changes<>();
  private final ParkedSteps parked = new ParkedSteps();
  private final BrokenShares broken = new BrokenShares();

  /** How many moves hold the vertex at each watermark. */
  private final NavigableMap<Long, Integer> holds = new TreeMap<>();

  /** Devices that had a reading whose key set was closed while it waited. */
  private final Set<ByteKey> behindClosure = new LinkedHashSet<>();

  /** {@code execute} gives the vertex an envelope that was parked. */
  DeviceMoves(
      String vertex,
      VertexHost host,
      KeyRing keyRing,
      Closures closures,
      Consumer<ByteString> execute) {
    this.vertex = vertex;
    this.host = host;
    this.shares = host.deviceShares();
    this.keyRing = keyRing;
    this.closures = closures;
    this.execute = execute;
  }

  /** Whether the vertex can have the reading now. If not, it is parked. */
  boolean admit(ByteKey device, EnvelopeView reading) {
    if (!moves.containsKey(device) && bringUnder(device, reading.keySet(), host.timersMillis())) {
      noteReading(device, reading.keySet());
      return true;
    }
    parked.add(device, stepNow().setReading(reading.copy()).setKeySet(reading.keySet()));
    return false;
  }

  /** Why the device's state is incomplete, or null. The vertex must not run for it if so. */
  @Nullable String failureOf(ByteKey device) {
    return broken.reasonFor(device);
  }

  /**
   * Moves all state under a key set to its successor; that of a parked device when its turn comes.
   */
  void retire(Succession succession) {
    moves.keySet().forEach(device -> parked.add(device, stepNow().setRetire(succession)));
    for (ByteKey device : shares.devices()) {
      if (!moves.containsKey(device)) {
        leave(device, succession, host.timersMillis());
      }
    }
  }

  /**
   * To be called before the end reaches the vertex, since timers that the end fires set no others.
   */
  void noteLastWatermark() {
    if (host.timersMillis() != Watermarks.NONE && host.timersMillis() != Watermarks.END) {
      moves.keySet().forEach(device -> parked.add(device, stepNow()));
    }
  }

  /** The watermark that the device furthest behind has reached; the end if none is parked. */
  long heldMillis() {
    return holds.isEmpty() ? Watermarks.END : holds.firstKey();
  }

  /**
   * Takes the state out of the vertex for the moves begun in this batch, whose sums are read
   * together.
   */
  void send(Consumer<StateMove> requests) {
    for (ByteKey device : behindClosure) {
      if (!moves.containsKey(device)) {
        leave(device, Succession.getDefaultInstance(), host.timersMillis());
      }
    }
    behindClosure.clear();
    if (unsent.isEmpty()) {
      return;
    }
    Iterator<List<MovedScope>> taken =
        shares.take(unsent.stream().map(move -> move.device).toList()).iterator();
    for (Move move : unsent) {
      sendInPieces(move.entry, taken.next(), requests);
    }
    unsent.clear();
  }

  /** The watermark at which the move that this answers began, if there is such a move. */
  OptionalLong awaits(StateMove answer) {
    Move move = moves.get(ByteKey.of(answer.getDevice()));
    return move == null || unsent.contains(move) || move.entry.getToKeySet() != answer.getKeySet()
        ? OptionalLong.empty()
        : OptionalLong.of(move.entry.getHeldMillis());
  }

  /** Takes an answer that it {@link #awaits}, and after the last piece resumes the device. */
  void accept(StateMove answer) {
    ByteKey device = ByteKey.of(answer.getDevice());
    shares.put(device, answer.getKeySet(), answer.getScopesList());
    if (answer.hasFailure()) {
      broken.add(device, answer.getFailure());
    }
    if (broken.reasonFor(device) != null) {
      // The timers of the pieces that did come back would emit wrong rows.
      shares.take(List.of(device));
    }
    if (answer.getLast()) {
      Move move = requireNonNull(moves.remove(device));
      changes.remove(move);
      holds.compute(
          move.entry.getHeldMillis(),
          (time, count) -> count == null || count == 1 ? null : count - 1);
      resume(device);
    }
  }

  void drain(StateWriter state) {
    for (Move move : changes.drain(state)) {
      state.put(move.key(), StateEntry.newBuilder().setMove(move.entry));
    }
    parked.drain(state);
    broken.drain(state);
  }

  void restore(StateEntry entry) {
    if (entry.getMove().hasFailure()) {
      broken.restore(entry.getMove());
    } else if (entry.hasMove()) {
      changes.restored(begin(entry.getMove()));
    } else {
      parked.restore(entry.getParked());
    }
  }

  /** Plays the parked steps, until one needs another move. */
  private void resume(ByteKey device) {
    for (ParkedStep step = parked.first(device); step != null; step = parked.first(device)) {
      host.fireTimersOf(device, step.getTimersMillis());
      if (step.hasReading() && !bringUnder(device, step.getKeySet(), step.getTimersMillis())) {
        return;
      }
      parked.removeFirst(device);
      if (step.hasReading()) {
        noteReading(device, step.getKeySet());
        execute.accept(step.getReading());
      } else if (step.hasRetire()) {
        leave(device, step.getRetire(), step.getTimersMillis());
        if (moves.containsKey(device)) {
          return;
        }
      }
    }
    host.fireTimersOf(device, host.timersMillis());
    shares.resume(device);
  }

  /** Moves a device's state on if its key set is closed, or is the one retired. */
  private void leave(ByteKey device, Succession retired, long timersMillis) {
    OptionalLong current = shares.keySetOf(device);
    if (current.isPresent()) {
      long keySet = current.getAsLong();
      long target =
          closures.openAfter(keySet == retired.getKeySet() ? retired.getSuccessor() : keySet);
      // Without the successor's keys the state stays, and the next such mark tries again.
      if (target != keySet && keyRing.find(target) != null) {
        bringUnder(device, target, timersMillis);
      }
    }
  }

  /** Returns whether the device's state is now under the key set. If not, a move has begun. */
  private boolean bringUnder(ByteKey device, long keySet, long timersMillis) {
    long current = shares.keySetOf(device).orElse(keySet);
    if (current == keySet) {
      return true;
    } else if (!shares.holdsCiphertext(device)) {
      shares.put(device, keySet, shares.take(List.of(device)).get(0));
      return true;
    }
    Move move =
        begin(
            DeviceMove.newBuilder()
                .setDevice(device.toByteString())
                .setFromKeySet(current)
                .setToKeySet(keySet)
                .setHeldMillis(timersMillis)
                .build());
    changes.touch(move);
    unsent.add(move);
    return false;
  }

  private Move begin(DeviceMove entry) {
    Move move = new Move(entry);
    moves.put(move.device, move);
    holds.merge(entry.getHeldMillis(), 1, Integer::sum);
    shares.pause(move.device);
    return move;
  }

  private void noteReading(ByteKey device, long keySet) {
    if (closures.contains(keySet)) {
      behindClosure.add(device);
    }
  }

  private ParkedStep.Builder stepNow() {
    return ParkedStep.newBuilder().setTimersMillis(host.timersMillis());
  }

  private void sendInPieces(
      DeviceMove move, List<MovedScope> scopes, Consumer<StateMove> requests) {
    StateMove.Builder piece =
        StateMove.newBuilder()
            .setVertex(vertex)
            .setDevice(move.getDevice())
            .setKeySet(move.getToKeySet());
    long sizeBytes = 0;
    for (MovedScope scope : scopes) {
      if (sizeBytes >= PIECE_BYTES) {
        requests.accept(piece.build());
        piece.clearScopes();
        sizeBytes = 0;
      }
      piece.addScopes(scope);
      sizeBytes += scope.getSerializedSize();
    }
    requests.accept(piece.setLast(true).build());
  }
}
