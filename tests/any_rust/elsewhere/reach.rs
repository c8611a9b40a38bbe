const REACH: i32 = 9;
