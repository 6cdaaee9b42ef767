package io.secstream.runtime.internal.cloud;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.secstream.protocol.internal.codec.Envelopes;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.Mark;
import io.secstream.protocol.internal.wire.SetAside;
import io.secstream.protocol.internal.wire.StateMove;
import io.secstream.protocol.internal.wire.Succession;
import io.secstream.runtime.internal.stage.Batch;
import io.secstream.runtime.internal.state.StateWriter;
import java.util.List;

/** Follows the marks of one partition of a stream, other than those that move its watermark. */
final class Marks {
  private final List<Lane> lanes;
  private final Lane.Setting setting;
  private final Revocations revocations;
  private final ReadingCounter counter;

  /** The key manager waits for the commit of its marks. */
  private boolean tookKeyMark;

  /** The first of the lanes is the current version's. */
  Marks(List<Lane> lanes, Lane.Setting setting, Revocations revocations, ReadingCounter counter) {
    this.lanes = lanes;
    this.setting = setting;
    this.revocations = revocations;
    this.counter = counter;
  }

  void follow(Mark mark, Batch.Cursor record) {
    Lane current = lanes.get(0);
    switch (mark.getKindCase()) {
      case WATERMARK_MILLIS, TICK, END -> {}
      case EDITION -> {
        setting.editions().add(mark.getEdition());
        current.uplink.broadcast(mark.getEdition());
      }
      case LOST_MILLIS -> passOnLoss(mark.getLostMillis(), record);
      case RELAYED -> {
        if (current.operators().noneMatch(operator -> operator.accept(mark.getRelayed()))) {
          refuse(record, "no vertex takes such a broadcast");
        }
      }
      case CUT, READMIT -> followRevocation(mark, record);
      case RETIRE, CLOSE -> followSuccession(mark, record);
      case MOVED -> {
        if (!takeMoved(mark.getMoved())) {
          refuse(record, "no vertex waits for such state");
        }
      }
      case KIND_NOT_SET -> refuse(record, "the mark is empty");
    }
  }

  boolean awaitCommit() {
    return tookKeyMark;
  }

  void drain(StateWriter state) {
    tookKeyMark = false;
    revocations.drain(state);
    setting.closures().drain(state);
    setting.editions().drain(state);
  }

  private void followRevocation(Mark mark, Batch.Cursor record) {
    ByteString device = mark.hasCut() ? mark.getCut() : mark.getReadmit().getDevice();
    tookKeyMark = true;
    if (device.size() != Envelopes.PSEUDONYM_BYTES) {
      refuse(record, "the mark names no device");
    } else if (mark.hasCut()) {
      revocations.cut(device, record.offset());
    } else {
      revocations.readmit(mark.getReadmit(), record.offset());
    }
  }

  private void followSuccession(Mark mark, Batch.Cursor record) {
    Succession succession = mark.hasClose() ? mark.getClose() : mark.getRetire();
    tookKeyMark = true;
    if (!setting.closures().admits(succession)) {
      refuse(record, "the mark needs a key set, and another to succeed it");
      return;
    }
    if (mark.hasClose()) {
      setting.closures().add(succession, record.offset());
    }
    for (Lane lane : lanes) {
      lane.operators().forEach(operator -> operator.retire(succession));
      // The rows that were emitted before the mark go first.
      lane.endBatch();
      lane.gate.forgetKeySet(succession.getKeySet());
    }
    lanes.get(0).uplink.sendKeyMark(mark);
  }

  private boolean takeMoved(ByteString bytes) {
    StateMove answer;
    try {
      answer = StateMove.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      return false;
    }
    return lanes.get(0).operators().anyMatch(operator -> operator.accept(answer));
  }

  private void passOnLoss(long timeMillis, Batch.Cursor record) {
    Plan plan = setting.current().plan();
    if (!plan.isReencrypted(plan.sourceOf(setting.current().stage()).contract().stream())) {
      refuse(record, "only a re-encrypted stream loses rows");
      return;
    }
    // The rows that were emitted before the loss are sound, so they go first.
    lanes.get(0).endBatch();
    lanes.get(0).uplink.sendLoss(timeMillis);
    counter.paneOffsets().note(timeMillis + 1, record.offset());
  }

  private void refuse(Batch.Cursor record, String detail) {
    counter.setAside(record, SetAside.Reason.UNDECODABLE, detail);
  }
}
