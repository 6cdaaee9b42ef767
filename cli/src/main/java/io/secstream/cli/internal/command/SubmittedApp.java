package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import picocli.CommandLine.Parameters;

/** Names an app that has been submitted, for commands that need no more than its name. */
final class SubmittedApp {
  private static final Pattern NAME = Pattern.compile("[\\w-]+");

  @Parameters(paramLabel = "APP", description = "The app's name, or what it was submitted as.")
  private String app;

  String name() {
    return NAME.matcher(app).matches() && !Files.isRegularFile(Path.of(app))
        ? app
        : LoadedApp.load(app, CompileOptions.defaults()).plan().app();
  }
}
