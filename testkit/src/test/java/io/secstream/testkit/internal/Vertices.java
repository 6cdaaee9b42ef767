package io.secstream.testkit.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.CARRY;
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
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Vertices for the tests of this package. */
final class Vertices {
  private Vertices() {}

  /** A vertex whose output is one value. */
  abstract static class OneValue extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("value");
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static final class RunningTotal extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      State total = context.state("total");
      total.set(SecOper.add(total.get(), reading.field("kw")));
      context.emit(total.get());
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static final class Step extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      State last = context.state("last");
      context.emit(SecOper.subtract(reading.field("kw"), last.get()));
      last.set(reading.field("kw"));
    }
  }

  @EncOperations(field = "street", value = EQUALS)
  static final class Moves extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      State last = context.state("street");
      if (!SecOper.equals(last.get(), reading.field("street"))) {
        context.emit(reading.field("street"));
      }
      last.set(reading.field("street"));
    }
  }

  @EncOperations(
      field = {"kw", "pulses"},
      value = ADD)
  static final class Difference extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.add(SecOper.subtract(reading.field("kw"), reading.field("pulses")), 1));
    }
  }

  @EncOperations(field = "kw", value = ADD)
  @EncOperations(field = "pulses", value = ADD)
  static final class AcrossFamilies extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.add(reading.field("kw"), reading.field("pulses")));
    }
  }

  @EncOperations(field = "kw", value = CARRY)
  static final class Undeclared extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(SecOper.add(reading.field("kw"), reading.field("kw")));
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static final class Doubling extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      SecField value = reading.field("kw");
      for (int i = 0; i < 62; i++) {
        value = SecOper.add(value, value);
      }
      State total = context.state("total");
      total.set(SecOper.add(total.get(), value));
      context.emit(total.get());
    }
  }

  /** Sets the next timer from each timer, for ever. */
  static final class Heartbeat extends OneValue {
    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      onTimer(context);
    }

    @Override
    public void onTimer(Context context) {
      context.emit(context.time());
      context.setTimer(context.time().plus(timeStep()));
    }
  }

  /** The count and sum of each street in each quarter of an hour. */
  @EncOperations(field = "kw", value = ADD)
  static class Quarterly extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("window_end", "street", "n", "total");
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(15);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      Instant end = context.time().plus(timeStep());
      State count = context.state("count", end);
      State total = context.state("total", end);
      count.set(SecOper.add(count.get(), 1));
      total.set(SecOper.add(total.get(), reading.field("kw")));
      context.setTimer(end);
    }

    @Override
    public void onTimer(Context context) {
      State count = context.state("count", context.time());
      State total = context.state("total", context.time());
      context.emit(context.time(), context.key("street"), count.get(), total.get());
      count.clear();
      total.clear();
    }
  }

  static final class CombinedQuarterly extends Quarterly {
    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(
          new SecCombiner() {
            @Override
            public List<String> keyFields() {
              return List.of("street");
            }

            @Override
            public SecTuple combine(SecTuple left, SecTuple right) {
              return left.with("n", SecOper.add(left.field("n"), right.field("n")))
                  .with("total", SecOper.add(left.field("total"), right.field("total")));
            }
          });
    }
  }

  /** Finds its sums again without knowing their subkeys. */
  @EncOperations(field = "kw", value = ADD)
  @EncOperations(field = "street", value = EQUALS)
  static final class StreetsByMinute extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("street", "minute", "total");
    }

    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      State sum = context.state("sum", reading.field("street"), context.time());
      sum.set(SecOper.add(sum.get(), reading.field("kw")));
      context.state("sums", "not listed").set(reading.field("kw"));
      context.setTimer(context.time().plus(Duration.ofMinutes(5)));
    }

    @Override
    public void onTimer(Context context) {
      for (SecField street : context.subkeys("sum")) {
        for (SecField minute : context.subkeys("sum", street)) {
          State sum = context.state("sum", street, minute);
          context.emit(street, minute, sum.get());
          sum.clear();
        }
      }
    }
  }

  @EncOperations(
      field = "kw",
      value = {ADD, EQUALS})
  static final class AddsToSubkeys extends OneValue {
    @Override
    public void execute(SecTuple reading, Context context) {
      context.state("seen", reading.field("kw")).set(reading.field("kw"));
      context.emit(SecOper.add(context.subkeys("seen").get(0), 1));
    }
  }
}
