package io.secstream.runtime.internal.vertex;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.api.Context;
import io.secstream.api.SecTuple;
import io.secstream.api.SecVertex;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.runtime.internal.stage.StageException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class UserCodeTest {
  private static final VertexCode CODE =
      new VertexCode(
          Idle.class.getName(),
          new Windows(Duration.ofMinutes(1), ZoneOffset.UTC),
          false,
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          null);

  static final class Idle extends SecVertex {
    @Override
    public List<String> outputFields() {
      return List.of("unused");
    }

    @Override
    public void execute(SecTuple tuple, Context context) {}
  }

  static Stream<Throwable> problems() {
    return Stream.of(
        new IllegalStateException("broken"),
        new AssertionError("broken"),
        new StackOverflowError("broken"),
        new NoClassDefFoundError("broken"),
        new Error("broken"));
  }

  @ParameterizedTest
  @MethodSource("problems")
  void whateverAVertexThrowsFailsItsStageAndNotTheWorker(Throwable problem) {
    UserCode code = new UserCode("idle", CODE, getClass().getClassLoader());
    assertThatThrownBy(() -> code.run(vertex -> rethrow(problem)))
        .isInstanceOf(StageException.class)
        .hasMessageContainingAll("vertex 'idle' failed", "broken");
  }

  private static void rethrow(Throwable problem) {
    if (problem instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) problem;
  }
}
