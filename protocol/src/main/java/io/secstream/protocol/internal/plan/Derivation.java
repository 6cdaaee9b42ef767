package io.secstream.protocol.internal.plan;

import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.InvalidReadingException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/**
 * The values that a device computes from each reading, in order. A formula reads the contract's
 * fields and then the derived ones before it.
 *
 * @param formulas one for each field; none in the cloud's copy, since they hold secret literals
 * @param salt keeps the cloud from testing guesses of those against the digest; secret too
 * @param digest stands for the formulas in the contract's id
 */
public record Derivation(
    List<DeviceContract.TypedField> fields, List<Expr> formulas, String salt, long digest) {
  public static final Derivation NONE = new Derivation(List.of(), List.of(), "", 0);

  public Derivation {
    fields = List.copyOf(fields);
    formulas = List.copyOf(formulas);
    if (!formulas.isEmpty() && formulas.size() != fields.size()) {
      throw new IllegalArgumentException("each derived field needs one formula");
    }
  }

  Derivation withoutSecrets() {
    return new Derivation(fields, List.of(), "", digest);
  }

  /** The reading's values, followed by the derived ones. */
  List<Value> extend(List<Value> reading) {
    if (fields.isEmpty()) {
      return reading;
    }
    List<Value> values = new ArrayList<>(reading);
    for (int i = 0; i < fields.size(); i++) {
      DeviceContract.TypedField field = fields.get(i);
      Value value;
      try {
        value = formulas.get(i).evaluate(values);
      } catch (InvalidReadingException e) {
        throw new InvalidReadingException(field.name() + ": " + e.getMessage());
      }
      if (field.type() instanceof ValueType.Numeric range) {
        value = Numbers.round(value, range.scale(), RoundingMode.HALF_UP);
      }
      values.add(field.type().accept(field.name(), value));
    }
    return values;
  }
}
