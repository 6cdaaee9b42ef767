package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import picocli.CommandLine.Parameters;

/** Names an app that has been submitted, for commands that need no more than its name. */
public final class SubmittedApp {
  private static final Pattern NAME = Pattern.compile("[\\w-]+");

  @Parameters(
      index = "0",
      paramLabel = "APP",
      description = "The app's name, or what it was submitted as.")
  private String app;

  public String name() {
    return isName() ? app : loaded().plan().app();
  }

  /** Where its vertices are. */
  ClassLoader classes() {
    ClassLoader own = SubmittedApp.class.getClassLoader();
    URL jar = isName() ? null : loaded().jar();
    return jar == null ? own : new URLClassLoader(new URL[] {jar}, own);
  }

  private boolean isName() {
    return NAME.matcher(app).matches() && !Files.isRegularFile(Path.of(app));
  }

  private LoadedApp loaded() {
    return LoadedApp.load(app, CompileOptions.defaults());
  }
}
