package io.secstream.runtime.internal.vertex;

import io.secstream.api.SecVertex;
import io.secstream.api.VertexException;
import io.secstream.api.internal.Reflection;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.runtime.internal.stage.StageException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;

/** Loads and calls a user's vertex, and turns what it throws into an error that names it. */
public final class UserCode {
  private final String name;
  private final SecVertex vertex;

  public UserCode(String name, VertexCode code, ClassLoader classes) {
    this.name = name;
    try {
      vertex =
          Reflection.instantiate(
              Class.forName(code.className(), false, classes).asSubclass(SecVertex.class));
    } catch (ClassNotFoundException | RuntimeException | LinkageError e) {
      throw new StageException("vertex '" + name + "' cannot be loaded: " + e, e);
    }
  }

  public <T> T call(Function<SecVertex, T> action) {
    try {
      return action.apply(vertex);
    } catch (OutOfMemoryError e) {
      throw e;
    } catch (Exception | Error e) {
      // Anything that got past here would end the worker, and with it every other vertex.
      String problem = e instanceof VertexException ? e.getMessage() : e.toString();
      throw new StageException("vertex '" + name + "' failed" + place(e) + ": " + problem, e);
    }
  }

  public void run(Consumer<SecVertex> action) {
    call(
        instance -> {
          action.accept(instance);
          return instance;
        });
  }

  /** The innermost line that is neither the JDK's nor the runtime's. */
  private static String place(Throwable problem) {
    return Arrays.stream(problem.getStackTrace())
        .filter(frame -> frame.getModuleName() == null)
        .filter(
            frame ->
                !frame
                    .getClassName()
                    .matches("io\\.secstream\\.(api|runtime|protocol|crypto)\\..*"))
        .findFirst()
        .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("");
  }
}
