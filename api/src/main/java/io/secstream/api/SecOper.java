package io.secstream.api;

import io.secstream.api.internal.Operand;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Exact operations on {@link SecField}s. Each needs the matching {@link EncOperations} on the
 * vertex, and throws {@link VertexException} without it.
 */
public final class SecOper {
  private SecOper() {}

  /**
   * The sum. As with SQL's {@code SUM}, NULL and empty state are skipped, and the result is NULL
   * only if all terms were: 10, NULL and 20 give 30.
   */
  public static SecField add(SecField left, SecField right) {
    return (SecField) operand(left).plus(operand(right));
  }

  /**
   * The sum with a number that the cloud may know; never NULL. Adding 1 to a state for each reading
   * counts the readings.
   */
  public static SecField add(SecField left, long right) {
    return (SecField) operand(left).plus(BigDecimal.valueOf(right));
  }

  /** The difference. NULL and empty state count as zero, and the result is never NULL. */
  public static SecField subtract(SecField left, SecField right) {
    return (SecField) operand(left).minus(operand(right));
  }

  /**
   * Whether two values of readings are the same. NULL equals NULL, and empty state equals only
   * empty state. Sums of secret values cannot be compared.
   */
  public static boolean equals(SecField left, SecField right) {
    return operand(left).sameValueAs(operand(right));
  }

  private static Operand operand(@Nullable SecField field) {
    if (field instanceof Operand operand) {
      return operand;
    }
    throw new VertexException(
        "SecOper got "
            + (field == null ? "null" : "a foreign SecField")
            + "; use the fields of a tuple or a state, whose get() is never null");
  }
}
