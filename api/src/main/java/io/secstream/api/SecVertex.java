package io.secstream.api;

import io.secstream.schema.Field;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A node of a topology, written as if for plaintext.
 *
 * <pre><code>
 * &#64;EncOperations(field = "kw", value = ADD)
 * public final class RunningTotal extends SecVertex {
 *   &#64;Override public List&lt;String&gt; outputFields() {
 *     return List.of("meter", "total");
 *   }
 *
 *   &#64;Override public void execute(SecTuple reading, Context context) {
 *     State total = context.state("total");
 *     total.set(SecOper.add(total.get(), reading.field("kw")));
 *     context.emit(context.key("meter"), total.get());
 *   }
 * }
 * </code></pre>
 *
 * <p>A vertex needs a constructor without parameters. Its instance fields do not survive a restart:
 * keep what matters in {@link Context#state}. One device's readings arrive in the order in which it
 * sent them; there is no order among devices. An exception stops the app at its last commit.
 */
public abstract class SecVertex {
  /** Runs in the compiler and again in each worker, so a subclass's should do no work. */
  protected SecVertex() {}

  /** The names of the values that it emits; by default, those of {@link #outputTypes}. */
  public List<String> outputFields() {
    return outputTypes().stream().map(Field::name).toList();
  }

  /**
   * The names and types of the values that it emits, which it must give if a query or vertex reads
   * it. Readers get these fields, all high, and the time {@code row_time}: the {@link Context#time}
   * of the call that emitted the row.
   *
   * <p>A row fails if a value is of another type, is out of range, or has too many decimals. Only a
   * quotient with no last decimal is rounded to its field's, half away from zero.
   */
  public List<Field> outputTypes() {
    return List.of();
  }

  /** Handles one reading. */
  public abstract void execute(SecTuple reading, Context context);

  /** Handles a timer that {@link Context#setTimer} set. Timers fire in order of time. */
  public void onTimer(Context context) {}

  /**
   * How finely it needs to know time; by default, to the day. The cloud learns times to this step,
   * so ask for no less than is needed. With one minute, a reading of 10:07:42 has the {@link
   * Context#time} 10:07:00, and is late once the watermark has reached 10:08:00.
   */
  public Duration timeStep() {
    return Duration.ofDays(1);
  }

  /**
   * How to merge rows computed on parts of the input, which lets shared state stay in the cloud.
   */
  public Optional<SecCombiner> combiner() {
    return Optional.empty();
  }
}
