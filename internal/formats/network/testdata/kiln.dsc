belief network "kiln"
node Clay {
  type : discrete [ 2 ] = { "red", "white" };
}
node Heat {
  name : "The heat";
  type : discrete [ 3 ] = { "<900", "900/1100", "1100+" };
}
node Pot {
  type : discrete [ 2 ] = { "whole", "cracked" };
}
node Sold {
  type : discrete [ 2 ] = { "0", "1" };
}
probability ( Clay ) {
   0.25, 0.75;
}
probability ( Heat ) {
   0.5, 0.3, 0.2;
}
probability ( Sold | Pot, Clay ) {
  (0, 0) : 0.2, 0.8;
  (1, 0) : 1.0, 0.0;
  (0, 1) : 0.1, 0.9;
  (1, 1) : 0.95, 0.05;
}
probability ( Pot | Clay, Heat ) {
  (0, 1) : 0.7, 0.3;
  (0, 2) : 0.0, 1.0;
  (1, 2) : 0.4, 0.6;
  default : 0.9, 0.1;
}
