package io.secstream.runtime.internal.vertex;

import io.secstream.api.SecField;
import io.secstream.api.SecTuple;
import io.secstream.api.VertexException;
import io.secstream.protocol.internal.value.Value;
import java.util.Arrays;
import java.util.List;

/** The runtime's {@link SecTuple}. */
public final class Tuple implements SecTuple {
  private final List<String> names;
  private final Datum[] values;

  /** Takes the array over. */
  public Tuple(List<String> names, Datum[] values) {
    this.names = names;
    this.values = values;
  }

  public static Tuple inClear(List<String> names, List<Value> values) {
    return new Tuple(names, values.stream().map(Datum::of).toArray(Datum[]::new));
  }

  public List<Value> inClear() {
    return Arrays.stream(values).map(Datum::inClear).toList();
  }

  @Override
  public Datum field(String name) {
    return values[indexOf(name)];
  }

  @Override
  public SecTuple with(String name, SecField value) {
    Datum[] changed = values.clone();
    changed[indexOf(name)] = Datum.from(value);
    return new Tuple(names, changed);
  }

  private int indexOf(String name) {
    int index = names.indexOf(name);
    if (index < 0) {
      throw new VertexException(
          "the tuple has no field '%s', only %s; a reading has just the fields that @EncOperations declares, as in @EncOperations(field = \"%s\", value = CARRY), or ADD to sum it"
              .formatted(name, names, name));
    }
    return index;
  }
}
