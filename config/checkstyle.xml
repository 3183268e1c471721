<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <!-- Its parser lacks Java 25's statements before super(), which this test program is about. -->
  <module name="BeforeExecutionExclusionFileFilter">
    <property name="fileNamePattern" value="classfile/tests/programs/Prologues\.java$"/>
  </module>
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="LineLength">
    <property name="max" value="120"/>
  </module>
  <module name="RegexpSingleline">
    <property name="format" value="\s+$"/>
    <property name="message" value="The line ends with a space."/>
  </module>
  <module name="TreeWalker">
    <module name="ArrayTypeStyle"/>
    <module name="AvoidStarImport"/>
    <module name="DefaultComesLast"/>
    <module name="EmptyStatement"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="GenericWhitespace"/>
    <module name="LocalVariableName"/>
    <module name="MethodParamPad"/>
    <module name="ModifierOrder"/>
    <module name="OuterTypeFilename"/>
    <module name="ParameterName"/>
    <module name="ParenPad"/>
    <module name="RedundantImport"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="StringLiteralEquality"/>
    <module name="TypeName"/>
    <module name="UnusedImports"/>
    <module name="UpperEll"/>
    <module name="WhitespaceAfter"/>
  </module>
</module>
