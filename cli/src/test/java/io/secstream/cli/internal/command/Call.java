package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** A finished command. */
public record Call(int status, String out, String err) {
  public Call {
    assertThat(out + err).as("what the user sees").doesNotContain("\tat ", "Exception in thread");
  }

  /** Runs a command in this JVM. */
  public static Call of(Object... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Main.execute(new PrintWriter(out), new PrintWriter(err), words(arguments));
    return new Call(status, out.toString(), err.toString());
  }

  static String[] words(Object... arguments) {
    return Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
  }

  public Call expect(int expectedStatus) {
    assertThat(status).as(err).isEqualTo(expectedStatus);
    return this;
  }
}
