package io.secstream.testkit.differential;

import io.secstream.protocol.internal.value.Value;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A field, and the few values that it takes, so that groups and joins have something to match.
 *
 * @param parts a composite's; each has its values in the order of the whole's
 * @param joinable whether other streams and tables have fields with the same values
 */
record Domain(Field field, List<Value> values, List<Domain> parts, boolean joinable) {
  Domain(Field field, List<Value> values) {
    this(field, values, List.of(), false);
  }

  Domain with(UnaryOperator<Field> change) {
    return new Domain(change.apply(field), values, parts, joinable);
  }

  /** The field, and then its parts under their full names. */
  List<Domain> flattened() {
    return Stream.concat(
            Stream.of(this),
            parts.stream()
                .map(part -> part.with(own -> own.withName(field.name() + "." + own.name()))))
        .toList();
  }

  /** What each of {@link #flattened} holds if the field holds this value. */
  List<Value> spread(Value value) {
    int place = values.indexOf(value);
    return Stream.concat(
            Stream.of(value),
            parts.stream().map(part -> place < 0 ? value : part.values().get(place)))
        .toList();
  }

  /** A whole gives away its parts, so it is as sensitive as any of them. */
  Sensitivity sensitivity() {
    return Collections.max(flattened().stream().map(each -> each.field().sensitivity()).toList());
  }

  Term column(String h2) {
    return new Term(
        field.name(), h2, Kind.of(field), Term.Precision.EXACT, 1, Term.Role.VALUE, this);
  }
}
