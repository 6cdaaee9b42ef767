package io.secstream.compiler.internal;

import static io.secstream.api.Operation.ADD;
import static io.secstream.api.Operation.CARRY;
import static io.secstream.api.Operation.EQUALS;

import io.secstream.api.Context;
import io.secstream.api.EncOperations;
import io.secstream.api.SecCombiner;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Vertices that differ only in what they declare, which is all that the compiler reads. */
final class Vertices {
  private Vertices() {}

  static class Ticks extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("time");
    }

    @Override
    public void execute(SecTuple reading, Context context) {
      context.emit(context.time());
    }
  }

  @EncOperations(field = "kw", value = ADD)
  static class AddsKw extends Ticks {}

  static final class AddsKwAndCombines extends AddsKw {
    @Override
    public Optional<SecCombiner> combiner() {
      return Optional.of(new KeepsFirst(List.of("time")));
    }
  }

  @EncOperations(
      field = {"a", "b"},
      value = ADD)
  static final class AddsAToB extends Ticks {}

  @EncOperations(
      field = {"c", "b"},
      value = ADD)
  static final class AddsCToB extends Ticks {}

  @EncOperations(field = "a", value = ADD)
  @EncOperations(field = "b", value = ADD)
  static final class AddsAAndBApart extends Ticks {}

  @EncOperations(
      field = {"a", "b"},
      value = EQUALS)
  static final class ComparesAWithB extends Ticks {}

  @EncOperations(
      field = {"meter", "a"},
      value = EQUALS)
  static final class ComparesMeterWithA extends Ticks {}

  @EncOperations(
      field = "a",
      value = {ADD, EQUALS, CARRY})
  static final class DoesAllWithA extends Ticks {}

  @EncOperations(
      field = {"a", "ts"},
      value = CARRY)
  static final class CarriesAAndTime extends Ticks {}

  static final class Minutely extends Ticks {
    @Override
    public Duration timeStep() {
      return Duration.ofMinutes(1);
    }
  }

  record KeepsFirst(List<String> keyFields) implements SecCombiner {
    @Override
    public SecTuple combine(SecTuple left, SecTuple right) {
      return left;
    }
  }
}
