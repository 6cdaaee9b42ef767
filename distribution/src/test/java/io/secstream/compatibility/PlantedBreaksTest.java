package io.secstream.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.TextFormat;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The check of the public surface fails on a break, and passes an addition. */
class PlantedBreaksTest {
  @TempDir Path directory;

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          class A { public void f() {} }       | class A { void f() {} }                         | void f()
          class A { public void f(int i) {} }  | class A { public void f(long i) {} }            | void f(int)
          class A { public void f() {} }       | class A { public void f() throws Exception {} } | void f()
          class A { public void f() {} }       | class A { public final void f() {} }            | void f()
          interface A { List<Long> f(); }      | interface A { List<String> f(); }               | List<Long> f()
          interface A { int N = 1; }           | interface A { int N = 2; }                      | N = 1
          interface A {}                       | interface A { void f(); }                       | demands void f()
          interface A {}                       | interface A extends Runnable {}                 | demands void run()
          interface A { default void f() {} }  | interface A { void f(); }                       | demands void f()
          abstract class A {}                  | abstract class A { abstract void f(); }         | demands void f()
          class A {}                           | final class A {}                                | can be extended
          class A {}                           | abstract class A {}                             | is concrete
          class A {}                           | class A { public A(int i) {} }                  | new()
          class A implements Cloneable {}      | class A {}                                      | is a Cloneable
          enum A { X, Y }                      | enum A { X }                                    | A Y
          @interface A {}                      | @interface A { int n(); }                       | demands int n()
          """)
  void aChangedTypeIsNamed(String before, String after, String named) throws Exception {
    assertThat(Fact.breaks(type(before), type(after))).anyMatch(line -> line.endsWith(named));
  }

  @ParameterizedTest(name = "{0} to {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          final class A { void f() {} } | class A { public void g() {} }
          interface A { void f(); }     | interface A { default void f() {} default void g() {} }
          enum A { X }                  | enum A { X, Y }
          @interface A {}               | @interface A { int n() default 1; }
          """)
  void anAdditionToATypePasses(String before, String after) throws Exception {
    assertThat(Fact.breaks(type(before), type(after))).isEmpty();
  }

  @Test
  void anOptionCannotGoOrChangeOrBecomeRequired() {
    List<Fact> before = command(OptionSpec.builder("--out").type(Path.class).defaultValue("a"));

    assertThat(Fact.breaks(before, command(OptionSpec.builder("--to").type(Path.class))))
        .contains("removed or changed: run: --out takes a value");
    assertThat(
            Fact.breaks(
                before, command(OptionSpec.builder("--out").type(Path.class).defaultValue("b"))))
        .containsExactly("removed or changed: run: --out is by default a");
    assertThat(
            Fact.breaks(
                before, command(OptionSpec.builder("--out").type(Path.class).required(true))))
        .contains("newly demanded: run: demands --out");
    assertThat(
            Fact.breaks(
                before,
                command(OptionSpec.builder("--out", "-o").type(Path.class).defaultValue("a"))))
        .isEmpty();
  }

  @Test
  void aNewTypeMayDemandAnything() throws Exception {
    assertThat(Fact.breaks(List.of(), type("interface A { void f(); }"))).isEmpty();
  }

  @Test
  void aFieldKeepsItsNumberTypeAndLabel() throws Exception {
    String id = "field { name: 'id' number: 1 type: TYPE_INT64 }";
    List<Fact> before = message(id);

    for (String changed :
        List.of(
            "",
            id.replace("1", "2"),
            id.replace("INT64", "SINT64"),
            id.replace("}", "label: LABEL_REPEATED }"))) {
      assertThat(Fact.breaks(before, message(changed)))
          .containsExactly("removed or changed: M: 1 int64 id");
    }
    assertThat(Fact.breaks(before, message(id + "field { name: 'x' number: 2 type: TYPE_BOOL }")))
        .isEmpty();
  }

  private List<Fact> type(String declaration) throws Exception {
    Path folder = Files.createTempDirectory(directory, "version");
    Path source =
        Files.writeString(folder.resolve("A.java"), "import java.util.*; public " + declaration);
    String[] arguments = {"-proc:none", "-cp", folder.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      return JavaSurface.of(loader.loadClass("A"));
    }
  }

  private static List<Fact> command(OptionSpec.Builder option) {
    return CommandSurface.of(
        new CommandLine(CommandSpec.create().name("run").addOption(option.build())));
  }

  private static List<Fact> message(String fields) throws Exception {
    FileDescriptorProto file =
        TextFormat.parse("message_type { name: 'M' " + fields + " }", FileDescriptorProto.class);
    return MessageSurface.of(FileDescriptor.buildFrom(file, new FileDescriptor[0]));
  }
}
