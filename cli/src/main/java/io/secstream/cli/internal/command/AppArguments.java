package io.secstream.cli.internal.command;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.protocol.internal.plan.Scheme;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What names an app and shapes its plan. */
final class AppArguments {
  @Parameters(
      paramLabel = "APP",
      description =
          "An app file, my.jar:com.example.MyApp, or a reference application such as smart-meter.")
  private String app;

  @Option(names = "--plaintext", description = "The same plan with encryption off, for comparison.")
  private boolean plaintext;

  @Option(
      names = "--additive",
      paramLabel = "SCHEME",
      converter = AdditiveSchemes.class,
      completionCandidates = AdditiveSchemes.class,
      description = "What the cloud adds under: ${COMPLETION-CANDIDATES}. By default the first.")
  private Scheme additive = CompileOptions.defaults().additive();

  LoadedApp load() {
    return LoadedApp.load(
        app, CompileOptions.defaults().withPlaintext(plaintext).withAdditive(additive));
  }
}
