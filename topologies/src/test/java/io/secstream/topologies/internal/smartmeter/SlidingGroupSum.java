package io.secstream.topologies.internal.smartmeter;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.EQUALS;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecField;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.api.State;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Every ten minutes, each meter's sum over the past hour, kept as six slots of ten minutes. */
@EncOperations(field = "meter", value = EQUALS)
@EncOperations(field = "kw", value = ADD)
final class SlidingGroupSum extends SecVertex {
  private static final Duration SLOT = Duration.ofMinutes(10);
  private static final int SLOTS = 6;

  @Override
  public List<String> outputFields() {
    return List.of("window_end", "meter", "total");
  }

  @Override
  public Duration timeStep() {
    return SLOT;
  }

  @Override
  public void execute(SecTuple reading, Context context) {
    State slot = context.state("slot", context.time());
    if (slot.isEmpty()) {
      for (int ahead = 1; ahead <= SLOTS; ahead++) {
        context.setTimer(context.time().plus(SLOT.multipliedBy(ahead)));
      }
    }
    slot.set(SecOper.add(slot.get(), reading.field("kw")));
  }

  @Override
  public void onTimer(Context context) {
    State oldest = slotBefore(context, SLOTS);
    SecField total = oldest.get();
    for (int back = 1; back < SLOTS; back++) {
      total = SecOper.add(total, slotBefore(context, back).get());
    }
    context.emit(context.time(), context.key("meter"), total);
    oldest.clear();
  }

  @Override
  public Optional<SecCombiner> combiner() {
    return Optional.of(new AddTotals());
  }

  private static State slotBefore(Context context, int slots) {
    return context.state("slot", context.time().minus(SLOT.multipliedBy(slots)));
  }

  /** A meter's hour may span two key sets, which the cloud can only sum apart. */
  private static final class AddTotals implements SecCombiner {
    @Override
    public List<String> keyFields() {
      return List.of("meter");
    }

    @Override
    public SecTuple combine(SecTuple left, SecTuple right) {
      return left.with("total", SecOper.add(left.field("total"), right.field("total")));
    }
  }
}
