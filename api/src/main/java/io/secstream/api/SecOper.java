package io.secstream.api;

import io.secstream.api.internal.Operand;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Exact operations on {@link SecField}s. Each needs the matching {@link EncOperations} on the
 * vertex, and throws {@link VertexException} without it. Two secrets meet only if one annotation
 * names both.
 *
 * <p>Nothing is rounded on the way: a third times three is one. A quotient with no last decimal is
 * rounded when its result is written, half away from zero, to nine decimals or nine significant
 * digits, whichever keeps more. An operation whose result could overflow throws {@link
 * VertexException}.
 *
 * <p>A {@code long}, {@code BigDecimal} or {@code String} operand is <em>plain</em>: the cloud
 * knows it. For a secret one, see {@link Grouping#withConstant}.
 *
 * <p>The cloud compares secrets only as readings and constants brought them, and only with other
 * secrets. To compare a secret with a plain operand, or to compare a result of arithmetic on it,
 * make its field high: the vertex then runs in the trusted tier.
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

  /** The sum, which is never NULL. Adding 1 to a state for each reading counts the readings. */
  public static SecField add(SecField left, long right) {
    return add(left, plain(left, right));
  }

  /** The sum, which is never NULL. */
  public static SecField add(SecField left, BigDecimal right) {
    return add(left, plain(left, right));
  }

  /** The difference. NULL and empty state count as zero, and the result is never NULL. */
  public static SecField subtract(SecField left, SecField right) {
    return (SecField) operand(left).minus(operand(right));
  }

  /** As {@link #subtract(SecField, SecField)}. */
  public static SecField subtract(SecField left, long right) {
    return subtract(left, plain(left, right));
  }

  /** As {@link #subtract(SecField, SecField)}. */
  public static SecField subtract(SecField left, BigDecimal right) {
    return subtract(left, plain(left, right));
  }

  /** The number times −1. NULL stays NULL, and empty state empty. */
  public static SecField negate(SecField value) {
    return (SecField) operand(value).negated();
  }

  /**
   * The product. It is empty if a factor is empty state, and otherwise NULL if a factor is NULL.
   * Two secrets need {@link Operation#MULTIPLY}; if either is public, {@link Operation#ADD} serves
   * too.
   */
  public static SecField multiply(SecField left, SecField right) {
    return (SecField) operand(left).times(operand(right));
  }

  /** As {@link #multiply(SecField, SecField)}, with a public factor. */
  public static SecField multiply(SecField left, long right) {
    return multiply(left, plain(left, right));
  }

  /** As {@link #multiply(SecField, SecField)}, with a public factor. */
  public static SecField multiply(SecField left, BigDecimal right) {
    return multiply(left, plain(left, right));
  }

  /**
   * The exact quotient: 7 by 2 is 3.5. It is empty if an operand is empty state, and otherwise NULL
   * if one is NULL or the divisor is zero. A secret divisor needs {@link Operation#MULTIPLY}; with
   * a public one, {@link Operation#ADD} serves too.
   */
  public static SecField divide(SecField dividend, SecField divisor) {
    return (SecField) operand(dividend).dividedBy(operand(divisor));
  }

  /** As {@link #divide(SecField, SecField)}, with a public divisor. */
  public static SecField divide(SecField dividend, long divisor) {
    return divide(dividend, plain(dividend, divisor));
  }

  /** As {@link #divide(SecField, SecField)}, with a public divisor. */
  public static SecField divide(SecField dividend, BigDecimal divisor) {
    return divide(dividend, plain(dividend, divisor));
  }

  /**
   * The power, for which a secret needs {@link Operation#MULTIPLY}. Zero to the power of zero is
   * one, and to a negative power NULL. NULL stays NULL, and empty state empty.
   */
  public static SecField power(SecField base, int exponent) {
    return (SecField) operand(base).toThePowerOf(exponent);
  }

  /**
   * −1, 0 or 1 as the left is less than, equal to or greater than the right. Empty state comes
   * first, then NULL, then all values. Text is in the order of {@link String#compareTo}.
   */
  public static int compare(SecField left, SecField right) {
    return operand(left).orderAgainst(operand(right));
  }

  /** As {@link #compare(SecField, SecField)}, for a public field or in the trusted tier. */
  public static int compare(SecField left, long right) {
    return compare(left, plain(left, right));
  }

  /** As {@link #compare(SecField, SecField)}, for a public field or in the trusted tier. */
  public static int compare(SecField left, BigDecimal right) {
    return compare(left, plain(left, right));
  }

  /**
   * Whether two values are the same: 1.0 equals 1, NULL equals NULL, and empty state equals only
   * empty state.
   */
  public static boolean equals(SecField left, SecField right) {
    return operand(left).sameValueAs(operand(right));
  }

  /** As {@link #equals(SecField, SecField)}, for a public field or in the trusted tier. */
  public static boolean equals(SecField left, long right) {
    return equals(left, plain(left, right));
  }

  /** As {@link #equals(SecField, SecField)}, for a public field or in the trusted tier. */
  public static boolean equals(SecField left, BigDecimal right) {
    return equals(left, plain(left, right));
  }

  /** As {@link #equals(SecField, SecField)}, for a public field or in the trusted tier. */
  public static boolean equals(SecField left, String right) {
    return equals(left, plain(left, right));
  }

  /**
   * Whether the text has this whole token, in this case. The field's delimiter parts its tokens;
   * without one, and in a {@link SecCombiner}, white space does. It is false if either operand is
   * NULL or empty state. In the cloud, a secret text is searched only for a constant.
   */
  public static boolean match(SecField text, SecField token) {
    return operand(text).holdsToken(operand(token));
  }

  /** As {@link #match(SecField, SecField)}, for a public field or in the trusted tier. */
  public static boolean match(SecField text, String token) {
    return match(text, plain(text, token));
  }

  private static SecField plain(SecField beside, @Nullable Object value) {
    if (value == null) {
      throw new VertexException("SecOper got null as a plain operand; give a number or a text");
    }
    return (SecField) operand(beside).plain(value);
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
