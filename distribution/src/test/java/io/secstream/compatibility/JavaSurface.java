package io.secstream.compatibility;

import java.lang.annotation.Inherited;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.Target;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The facts of a Java type that code in another package can depend on. */
final class JavaSurface {
  /** Users call these and never implement them, so they may gain methods. */
  private static final Set<String> IMPLEMENTED_ONLY_BY_US =
      Set.of(
          "io.secstream.api.Context",
          "io.secstream.api.SecField",
          "io.secstream.api.SecTuple",
          "io.secstream.api.State",
          "io.secstream.crypto.evaluate.AdditiveCiphertext",
          "io.secstream.crypto.evaluate.MultiplicativeCiphertext");

  private static final Pattern QUALIFIER =
      Pattern.compile("\\bjava\\.(lang|util|math|time|io)\\.(?=[A-Z])");
  private static final int SHOWN = Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL;

  private final Class<?> type;
  private final List<Fact> facts = new ArrayList<>();

  private JavaSurface(Class<?> type) {
    this.type = type;
  }

  static boolean isPublic(Class<?> type) {
    Class<?> outer = type.getEnclosingClass();
    return isVisible(type.getModifiers())
        && !(type.getPackageName() + ".").contains(".internal.")
        && (outer == null || isPublic(outer));
  }

  static List<Fact> of(Class<?> type) {
    var surface = new JavaSurface(type);
    surface.addDeclaration();
    Stream.of(type.getDeclaredConstructors())
        .filter(JavaSurface::isVisible)
        .forEach(constructor -> surface.offer(signature(constructor)));
    surface.addMembers(type);
    surface.addDemands();
    return surface.facts;
  }

  private void addDeclaration() {
    offer(kind() + variables(type.getTypeParameters()));
    if (isOpen()) {
      offer("can be extended");
    }
    if (!Modifier.isAbstract(type.getModifiers())) {
      offer("is concrete");
    }
    if (type.isAnnotation()) {
      Stream.of(type.getAnnotationsByType(Retention.class))
          .forEach(retention -> offer("is kept in " + retention.value()));
      Stream.of(type.getAnnotationsByType(Target.class))
          .flatMap(target -> Stream.of(target.value()))
          .forEach(place -> offer("goes on " + place));
      Stream.of(Inherited.class, Repeatable.class)
          .filter(type::isAnnotationPresent)
          .forEach(trait -> offer("is " + trait.getSimpleName()));
    }
  }

  private String kind() {
    if (type.isInterface()) {
      return type.isAnnotation() ? "annotation" : "interface";
    }
    return type.isEnum() ? "enum" : "class";
  }

  /** Takes in those of our own supertypes, so that a member may move up, even out of sight. */
  private void addMembers(Class<?> holder) {
    Stream.of(holder.getDeclaredFields()).filter(JavaSurface::isVisible).forEach(this::addField);
    Stream.of(holder.getDeclaredMethods()).filter(JavaSurface::isVisible).forEach(this::addMethod);
    addSupertype(holder.getSuperclass(), holder.getGenericSuperclass());
    for (int i = 0; i < holder.getInterfaces().length; i++) {
      addSupertype(holder.getInterfaces()[i], holder.getGenericInterfaces()[i]);
    }
  }

  private void addSupertype(Class<?> parent, Type generic) {
    if (parent == null || parent == Object.class) {
      return;
    }
    if (isPublic(parent)) {
      offer("is a " + generic.getTypeName());
    }
    if (parent.getName().startsWith("io.secstream.")) {
      addMembers(parent);
    }
  }

  private void addField(Field field) {
    offer(modifiers(field) + field.getGenericType().getTypeName() + " " + field.getName());
    // The compiler copies a constant into its users.
    if (Modifier.isStatic(field.getModifiers())
        && (field.getType().isPrimitive() || field.getType() == String.class)) {
      try {
        field.setAccessible(true);
        offer(field.getName() + " = " + field.get(null));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private void addMethod(Method method) {
    offer(signature(method));
    if (method.getDefaultValue() != null) {
      offer(
          method.getName()
              + "() = "
              + Arrays.deepToString(new Object[] {method.getDefaultValue()}));
    }
  }

  private void addDemands() {
    if (!isOpen() && !type.isAnnotation()) {
      return;
    }
    Stream.concat(
            Stream.of(type.getMethods()),
            Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(holder -> Stream.of(holder.getDeclaredMethods())))
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .filter(method -> method.getDefaultValue() == null)
        .filter(method -> !type.isAnnotation() || method.getDeclaringClass() == type)
        .forEach(method -> facts.add(Fact.demand(type.getName(), shorten(signature(method)))));
  }

  private boolean isOpen() {
    if (type.isAnnotation()
        || type.isSealed()
        || Modifier.isFinal(type.getModifiers())
        || IMPLEMENTED_ONLY_BY_US.contains(type.getName())) {
      return false;
    }
    return type.isInterface()
        || Stream.of(type.getDeclaredConstructors()).anyMatch(JavaSurface::isVisible);
  }

  private void offer(String text) {
    facts.add(new Fact(type.getName(), shorten(text)));
  }

  private static String signature(Executable code) {
    String parameters = names(code.getGenericParameterTypes(), ", ");
    String thrown = names(code.getGenericExceptionTypes(), ", ");
    return modifiers(code)
        + (code instanceof Method method
            ? method.getGenericReturnType().getTypeName() + " " + method.getName()
            : "new")
        + variables(code.getTypeParameters())
        + "(%s)".formatted(code.isVarArgs() ? parameters.replaceAll("\\[]$", "...") : parameters)
        + (thrown.isEmpty() ? "" : " throws " + thrown);
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(each -> each.getName() + " extends " + names(each.getBounds(), " & "))
            .collect(Collectors.joining(", ", "<", ">"));
  }

  private static String names(Type[] types, String separator) {
    return Stream.of(types).map(Type::getTypeName).collect(Collectors.joining(separator));
  }

  private static String modifiers(Member member) {
    return (Modifier.toString(member.getModifiers() & SHOWN) + " ").stripLeading();
  }

  private static String shorten(String text) {
    return QUALIFIER.matcher(text).replaceAll("");
  }

  private static boolean isVisible(Member member) {
    return !member.isSynthetic() && isVisible(member.getModifiers());
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
