package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.runtime.internal.vertex.Exact;
import io.secstream.schema.InvalidReadingException;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

/** Holds a vertex's rows to the types that it declares, on which its readers' plans rest. */
record OutputTypes(VertexCode code) {
  /**
   * The values as a result has them.
   *
   * @throws InvalidReadingException naming the first field whose type does not hold its value
   */
  List<Value> written(List<Value> values) {
    if (code.outputTypes().isEmpty()) {
      return Exact.written(values);
    }
    try {
      return IntStream.range(0, values.size())
          .mapToObj(i -> fit(code.outputFields().get(i), code.outputTypes().get(i), values.get(i)))
          .toList();
    } catch (InvalidReadingException e) {
      throw new InvalidReadingException(e.getMessage() + "; change its type in outputTypes()");
    }
  }

  private static Value fit(String field, ValueType type, Value value) {
    if (value instanceof Value.Quotient && type instanceof ValueType.Numeric range) {
      return type.accept(field, Numbers.round(value, range.scale(), RoundingMode.HALF_UP));
    }
    Value fitted = type.accept(field, value);
    if (Value.ORDER.compare(fitted, value) != 0) {
      throw new InvalidReadingException(
          field + ": " + value.toText(ZoneOffset.UTC) + " has too many decimals");
    }
    return fitted;
  }
}
