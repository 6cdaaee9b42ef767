package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What names an app and shapes its plan. */
final class AppArguments {
  @Parameters(
      paramLabel = "APP",
      description =
          "An app file, a reference application such as smart-meter, or my.jar:com.example.MyApp.")
  private String app;

  @Option(names = "--plaintext", description = "The same plan with encryption off, for comparison.")
  private boolean plaintext;

  LoadedApp load() {
    return LoadedApp.load(app, CompileOptions.defaults().withPlaintext(plaintext));
  }
}
